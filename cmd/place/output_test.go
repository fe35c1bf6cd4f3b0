package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const solveAll = "solve . --steps 0 -o plan.csv --report report.html --metrics place.prom"

// shell runs a line that has redirections or limits.
func shell(t *testing.T, dir, line string) (code int, printed string) {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(out)
}

func textOf(t *testing.T, dir, name string) string {
	text, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(text)
}

func statOf(t *testing.T, dir, name string) (mode fs.FileMode, owner, group uint32) {
	info, err := os.Stat(filepath.Join(dir, name))
	require.NoError(t, err)
	return info.Mode().Perm(), info.Sys().(*syscall.Stat_t).Uid, info.Sys().(*syscall.Stat_t).Gid
}

func TestAStreamIsNeverReplaced(t *testing.T) {
	dir := cleanFleet.with("cron.log", "last night\n").write(t)
	code, _ := shell(t, dir, "place solve . --steps 0 -o plan.csv -q --metrics /dev/stdout >> cron.log")
	assert.Zero(t, code)
	assert.Regexp(t, `(?s)^last night\n.*\nplace_last_run_success\S+ 1\n`, textOf(t, dir, "cron.log"))

	before := textOf(t, dir, "cron.log")
	for _, line := range []string{
		"apply . plan.csv -o /dev/stdout >>", "solve . --steps 0 -o /dev/stdout >>", "solve . --steps 0 -o cron.log >>",
		"solve . --steps 0 -o other.csv --metrics /dev/fd/3 3>>",
	} {
		code, printed := shell(t, dir, "place "+line+" cron.log")
		assert.Equal(t, 2, code, line)
		assert.Contains(t, printed, "it is an open stream")
		assert.Equal(t, before, textOf(t, dir, "cron.log"))
	}
}

func TestALinkToNothingYetStaysALink(t *testing.T) {
	dir := cleanFleet.write(t)
	code, printed := shell(t, dir, `mkdir -p deep/er && ln -s deep/er via && ln -s ../tonight.csv via/hop && ln -s via/hop link.csv && ln -s deep/m.prom link.prom &&
		place solve . --steps 0 -o link.csv --metrics link.prom && test -L link.csv -a -L via/hop -a -L link.prom && place steps . link.csv --round 1`)
	require.Zero(t, code, printed)
	assert.NotContains(t, printed, "there is no")
	for _, name := range []string{"tonight.csv", "tonight.csv.summary.json", "m.prom"} {
		assert.FileExists(t, filepath.Join(dir, "deep", name))
	}
	for _, target := range []string{"bad.csv", "nowhere/plan.csv", "job_info.b.csv"} {
		code, _ := shell(t, dir, "ln -sf "+target+" bad.csv; place solve . --steps 0 -o bad.csv; code=$?; test -L bad.csv && exit $code")
		assert.Equal(t, 2, code, target)
	}
}

func TestWhatIsMadeFromPrivateTablesIsPrivate(t *testing.T) {
	dir := cleanFleet.write(t)
	made := []string{"plan.csv", "plan.csv.summary.json", "report.html", "again.html", "after.csv", "parts/part-0/" + appFile}
	run := func(prepare string, want fs.FileMode) {
		code, printed := shell(t, dir, "umask 022 && "+prepare+" && place "+solveAll+
			" && place report . plan.csv -o again.html && place apply . plan.csv -o after.csv && place split . --parts 1 -o parts")
		require.Zero(t, code, printed)
		for _, name := range made {
			mode, _, _ := statOf(t, dir, name)
			assert.Equal(t, want, mode, "%s after %s", name, prepare)
		}
		mode, _, _ := statOf(t, dir, "place.prom")
		assert.Equal(t, fs.FileMode(0o644), mode, "the node exporter must read the metrics, which hold no ids")
	}
	all := strings.Join(made, " ")
	run("rm plan.csv", 0o600)
	run("chmod 660 "+all, 0o660)
	run("rm "+all+" && chmod 640 *.csv *.toml", 0o640)
	run("rm "+all+" && chmod 644 *.csv *.toml", 0o644)
	run("chmod 600 "+instanceFile, 0o600)
}

func TestAPrivateFolderCountsUnlessTheOutputIsInIt(t *testing.T) {
	dir := cleanFleet.write(t)
	code, printed := shell(t, dir, `umask 022 && mkdir -m 700 fleet && mv *.* fleet && chmod 644 fleet/* &&
		place solve fleet --steps 0 -o outside.csv && place solve fleet --steps 0 -o fleet/inside.csv`)
	require.Zero(t, code, printed)
	outside, _, _ := statOf(t, dir, "outside.csv")
	inside, _, _ := statOf(t, dir, "fleet/inside.csv")
	assert.Equal(t, []fs.FileMode{0o600, 0o644}, []fs.FileMode{outside, inside})
}

func TestAFailedRunDoesNotCloseTheSummary(t *testing.T) {
	dir := cleanFleet.write(t)
	shell(t, dir, `umask 022 && rm policy.toml && chmod 644 *.csv && chmod 600 machine_labels.csv &&
		place solve . --steps 0 -o plan.csv && place solve . --steps 0 -o plan.csv --jobs target.csv`)
	assert.Contains(t, textOf(t, dir, "plan.csv.summary.json"), `"status": "error"`)
	mode, _, _ := statOf(t, dir, "plan.csv.summary.json")
	assert.Equal(t, fs.FileMode(0o644), mode)
}

func TestRootTakesNoFileFromItsOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	dir := cleanFleet.write(t)
	code, printed := shell(t, dir, "chown 1234:5678 * && place "+solveAll+" && place apply . plan.csv -o "+instanceFile)
	require.Zero(t, code, printed)
	for _, name := range []string{instanceFile, "plan.csv", "plan.csv.summary.json"} {
		mode, owner, _ := statOf(t, dir, name)
		assert.Equal(t, []any{fs.FileMode(0o600), uint32(1234)}, []any{mode, owner}, name)
	}
	_, _, group := statOf(t, dir, instanceFile)
	assert.Equal(t, uint32(5678), group)

	code, printed = shell(t, dir, "chown 0 policy.toml && chown 4321 . && place solve . --steps 0 -o mixed.csv")
	require.Zero(t, code, printed)
	_, owner, _ := statOf(t, dir, "mixed.csv.summary.json")
	assert.Equal(t, uint32(4321), owner, "with inputs of several owners, the folder's")
}

func TestTheNextRunRemovesWhatAKilledOneLeft(t *testing.T) {
	const abandoned, inUse, backup = ".plan.csv5577006791947779410", ".report.html8674665223082153551", ".plan.csv20270101023000"
	dir := cleanFleet.with(abandoned, "1,").with(inUse, "<").with(backup, "1,").write(t)
	writer, err := os.Open(filepath.Join(dir, inUse))
	require.NoError(t, err)
	defer writer.Close()
	require.NoError(t, syscall.Flock(int(writer.Fd()), syscall.LOCK_EX))

	require.Zero(t, runIn(t, dir, solveAll).code)
	left, _ := filepath.Glob(filepath.Join(dir, ".?*"))
	assert.Equal(t, []string{filepath.Join(dir, backup), filepath.Join(dir, inUse)}, left)
}
