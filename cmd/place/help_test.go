package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The examples run on the demo, smaller and with a budget in steps. Those that serve, or need a server or the contest's data, are only parsed.
func TestEveryCommandHasExamplesThatRun(t *testing.T) {
	demo := t.TempDir()
	require.Zero(t, runIn(t, demo, "generate -o demo --size 10").code)
	require.Zero(t, runIn(t, demo, "solve demo --steps 1000 -o demo/plan.csv").code)
	budget := regexp.MustCompile(`--(time|steps) \w+`)
	parsedOnly := regexp.MustCompile(` (semifinal|serve|worker|scheduler|submit) `)
	root := rootCommand()
	for _, cmd := range append(commandsBelow(root), root) {
		require.NotEmpty(t, cmd.Example, cmd.Name())
		dir := t.TempDir()
		if !strings.Contains(cmd.Example, "place generate") {
			require.NoError(t, os.CopyFS(dir, os.DirFS(demo)))
		}
		for line := range strings.Lines(cmd.Example) {
			line = strings.TrimPrefix(strings.TrimSpace(line), "place ")
			switch name, _, _ := strings.Cut(line, " "); {
			case parsedOnly.MatchString(line):
				flags, _, _ := strings.Cut(line, " -- ")
				line = flags + " --help"
			case name == "solve" || name == "migrate":
				line = strings.Replace(budget.ReplaceAllString(line, ""), "5%", "50%", 1) + " --steps 1000"
			case name == "generate":
				line += " --size 10"
			}
			result := runIn(t, dir, line)
			assert.Zero(t, result.code, "%s: %s", line, result.stderr)
		}
	}
}

func TestCompletesSetsAndRules(t *testing.T) {
	dir := folder{"job_info.a.csv": "", "job_info.b.csv": ""}.write(t)
	assert.Equal(t, "a\nb\n:4\n", runIn(t, dir, "__complete solve . --set=").stdout)
	assert.Contains(t, runIn(t, dir, "__complete explain --rules p").stdout, "preliminary\n")
}
