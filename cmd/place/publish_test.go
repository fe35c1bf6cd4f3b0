package main

import (
	"os"
	"os/exec"
	"path/filepath"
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
	read := func() []byte {
		plan, err := os.ReadFile(filepath.Join(dir, "plan.csv"))
		require.NoError(t, err)
		return plan
	}
	before := read()
	return dir, func() { assert.Equal(t, before, read()) }
}

func TestASecondRunFindsTheLockUntilTheFirstIsKilled(t *testing.T) {
	dir, intact := solved(t)
	// Reading from a pipe holds the first run, and its lock.
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	first := place(t, dir, "solve", ".", "--jobs", "pipe", "-o", "plan.csv")
	start(t, first)("policy")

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
	solve := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -f 8 && exec place solve . --steps 20000 -o plan.csv")
	solve.Dir = dir
	out, _ := solve.CombinedOutput()
	assert.Equal(t, 2, solve.ProcessState.ExitCode())
	assert.Contains(t, string(out), "cannot write plan.csv")
	intact()
	left, _ := filepath.Glob(filepath.Join(dir, ".plan*"))
	assert.Empty(t, left)
}
