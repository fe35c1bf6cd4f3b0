package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// solved makes a fleet with a plan. intact checks that the plan is as it was.
func solved(t *testing.T) (dir string, intact func()) {
	dir = t.TempDir()
	require.NoError(t, place(t, dir, "generate", "-o", ".", "--size", "40").Run())
	require.NoError(t, place(t, dir, "solve", ".", "--steps", "0", "-o", "plan.csv").Run())
	before := textOf(t, dir, planFile)
	return dir, func() { assert.Equal(t, before, textOf(t, dir, planFile)) }
}

func TestASecondRunFindsTheLockUntilTheFirstIsKilled(t *testing.T) {
	dir, intact := solved(t)
	first, _ := held(t, dir, "solve . -o plan.csv")

	second := place(t, dir, "solve", ".", "-o", "plan.csv", "--metrics", "place.prom")
	out, _ := second.CombinedOutput()
	assert.Equal(t, 3, second.ProcessState.ExitCode())
	assert.Contains(t, string(out), "another run holds the lock plan.csv.lock")
	assert.NoFileExists(t, filepath.Join(dir, "place.prom"))

	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())
	intact()
	assert.NoError(t, place(t, dir, "steps", ".", "plan.csv", "--round", "1").Run())
	assert.NoError(t, place(t, dir, "solve", ".", "--steps", "0", "-o", "plan.csv").Run())
}

func TestAFullDiskLeavesThePlanWhole(t *testing.T) {
	dir, intact := solved(t)
	// A limit on the size of files fails a write part way, as a full disk does.
	code, printed := shell(t, dir, "ulimit -f 8 && exec place solve . --steps 20000 -o plan.csv")
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "cannot write plan.csv")
	intact()
	left, _ := filepath.Glob(filepath.Join(dir, ".plan*"))
	assert.Empty(t, left)
}

// held starts a run that waits, with its lock, until release gives it its jobs through a pipe.
func held(t *testing.T, dir, line string) (cmd *exec.Cmd, release func()) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	cmd = place(t, dir, append(strings.Fields(line), "--jobs", pipe)...)
	start(t, cmd)("policy")
	return cmd, func() { require.NoError(t, os.WriteFile(pipe, nil, 0o600)) }
}

// assertSucceeded checks that the summary and the metrics tell of a success, and that the plan can be used.
func assertSucceeded(t *testing.T, dir string) {
	assert.Contains(t, textOf(t, dir, "plan.csv.summary.json"), `"status": "ok"`)
	assert.Regexp(t, `place_last_run_success\S+ 1\n`, textOf(t, dir, "place.prom"))
	assert.Zero(t, runIn(t, dir, "steps . plan.csv --round 1").code)
}

func TestTheLockIsOpenForWritingAsNFSNeeds(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	dir, _ := solved(t)
	solve, release := held(t, dir, solveAll)
	_, links := shell(t, dir, fmt.Sprintf("ls -l /proc/%d/fd", solve.Process.Pid))
	assert.Regexp(t, `lrw.*plan\.csv\.lock`, links) // a link has the mode that its file was opened in
	release()
	assert.NoError(t, solve.Wait())
}

func TestAFullOrClosedOutputDoesNotFailWhatWasWritten(t *testing.T) {
	reader, closed, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	outputs := []*os.File{closed}
	if full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		outputs = append(outputs, full)
	}
	for _, out := range outputs {
		dir := cleanFleet.write(t)
		solve := place(t, dir, strings.Fields(solveAll+" --json")...)
		solve.Stdout, solve.Stderr = out, out
		require.NoError(t, solve.Run())
		assertSucceeded(t, dir)
		for _, line := range []string{"apply . plan.csv -o after.csv", "report . plan.csv -o report.html", "split . --parts 1 -o parts", "generate -o new --size 3", "init new"} {
			var stderr strings.Builder
			cmd := place(t, dir, strings.Fields(line)...)
			cmd.Stdout, cmd.Stderr = out, &stderr
			assert.NoError(t, cmd.Run(), line)
			assert.Contains(t, stderr.String(), "warning: cannot write the result to standard output")
		}
		out.Close()
	}
}

func TestAHangUpStillGivesAPlan(t *testing.T) {
	// Under nohup, place would inherit an ignored SIGHUP. Catching it here resets it to the default in the child.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	dir := t.TempDir()
	require.Zero(t, runIn(t, dir, "generate -o . --size 300").code)
	solve := place(t, dir, "solve", ".", "--time", "1h", "-o", "plan.csv", "--metrics", "place.prom")
	await := start(t, solve)
	await("anneal")
	require.NoError(t, solve.Process.Signal(syscall.SIGHUP))
	await("stopping")
	_ = solve.Process.Signal(syscall.SIGHUP) // it may have ended
	require.NoError(t, solve.Wait())
	assertSucceeded(t, dir)
}

func TestAReportWithoutRoomCostsNoPlan(t *testing.T) {
	dir := cleanFleet.with("report.html", "last night's").write(t)
	code, printed := shell(t, dir, "ulimit -f 20 && exec place "+solveAll+" --quiet")
	assert.Zero(t, code)
	assert.Contains(t, printed, "warning: cannot write report.html")
	assertSucceeded(t, dir)
	assert.NoFileExists(t, filepath.Join(dir, "report.html"))
	assert.NotContains(t, textOf(t, dir, "plan.csv.summary.json"), `"report":`)
	assert.Regexp(t, `place_warnings\S+ 1\n`, textOf(t, dir, "place.prom"))
}

func TestMetricsThatCannotBeWrittenCostNoPlan(t *testing.T) {
	dir, collector := cleanFleet.write(t), t.TempDir()
	solve, release := held(t, dir, "solve . --steps 0 -o plan.csv --metrics "+collector+"/place.prom")
	require.NoError(t, os.Remove(collector))
	release()
	require.NoError(t, solve.Wait())
	assert.Regexp(t, `(?s)"cannot write \S+place.prom.*"status": "ok"`, textOf(t, dir, "plan.csv.summary.json"))
}

func TestMetricsOnAFullDiskShowAFailure(t *testing.T) {
	dir := cleanFleet.write(t)
	if code, _ := shell(t, dir, "unshare -m mount -t tmpfs none ."); code != 0 {
		t.Skip("it needs a disk of its own")
	}
	_, printed := shell(t, dir, `mkdir disk && unshare -m sh -c '
		mount -t tmpfs -o size=64k none disk && place solve . --steps 0 -o plan.csv -q --metrics disk/place.prom
		cat /dev/zero > disk/rest
		place solve . --steps 0 -o plan.csv -q --metrics disk/place.prom --max-moves 0; echo exit $?; cat disk/place.prom'`)
	assert.Regexp(t, `(?s)exit 1\n.*place_last_run_success\S+ 0\n`, printed)
}

func TestFleetsWhosePlansShareANameHaveTheirOwnSeries(t *testing.T) {
	series := func() string {
		dir := cleanFleet.write(t)
		require.Zero(t, runIn(t, dir, solveAll).code)
		return regexp.MustCompile(`place_last_run_success\{.*plan="plan.csv".*\}`).FindString(textOf(t, dir, "place.prom"))
	}
	east, west := series(), series()
	assert.NotEqual(t, east, west)
}

// Clocks change between midnight and 04:00, so a local time in that span is skipped or repeated once a year.
func TestTheManualsSchedulesRunEveryNight(t *testing.T) {
	manual := textOf(t, "../../docs", "nightly.md")
	assert.Regexp(t, `(?m)^OnCalendar=.* UTC$`, manual)
	assert.Regexp(t, `(?m)^\d+ ([4-9]|1\d|2[0-2]) \* \* \* `, manual)
}
