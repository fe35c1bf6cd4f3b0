package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	// The race detector otherwise holds every process for a second as it exits.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0"); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"place": main, "gated": gatedExecutor})
}

func TestScripts(t *testing.T) {
	cases, err := filepath.Abs("../../testdata/cases")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("CASES", cases)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE COMMAND... runs a command that must fail with that code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				err := ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
					ts.Fatalf("want exit status %s, got %v", args[0], err)
				}
			},
		},
	})
}

func place(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "place", args...)
	cmd.Dir = dir
	return cmd
}

// start runs a command in the background. await reads its standard error up to a line with some text, and returns that.
func start(t *testing.T, cmd *exec.Cmd) (await func(text string) string) {
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(stderr)
	return func(text string) string {
		for !strings.Contains(lines.Text(), text) {
			require.True(t, lines.Scan(), "no line with %q", text)
		}
		return lines.Text()
	}
}

// awaitAddress returns where a server listens.
func awaitAddress(await func(text string) string) string {
	return regexp.MustCompile(`address=(\S+)`).FindStringSubmatch(await("listening"))[1]
}

func TestASignalStillGivesAValidPlan(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		dir := t.TempDir()
		require.NoError(t, place(t, dir, "generate", "-o", ".", "--size", "300").Run())
		var result strings.Builder
		solve := place(t, dir, "solve", ".", "--time", "10s", "-o", "plan.csv", "--json")
		solve.Stdout = &result
		start(t, solve)("anneal")
		require.NoError(t, solve.Process.Signal(signal))
		require.NoError(t, solve.Wait())
		assert.Contains(t, result.String(), `"interrupted": true`)
		assert.NoError(t, place(t, dir, "score", ".", "plan.csv").Run())
	}
}

func TestASecondSignalAborts(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, place(t, dir, "generate", "-o", ".", "--size", "3").Run())
	// Reading from a pipe holds the command until both signals have come.
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	solve := place(t, dir, "solve", ".", "--jobs", "pipe", "-o", "plan.csv")
	await := start(t, solve)
	pipe, err := os.OpenFile(filepath.Join(dir, "pipe"), os.O_WRONLY, 0)
	require.NoError(t, err)
	defer pipe.Close()

	require.NoError(t, solve.Process.Signal(syscall.SIGINT))
	await("stopping")
	require.NoError(t, solve.Process.Signal(syscall.SIGINT))
	require.Error(t, solve.Wait())
	assert.Equal(t, 130, solve.ProcessState.ExitCode())
	assert.NoFileExists(t, filepath.Join(dir, "plan.csv"))
}
