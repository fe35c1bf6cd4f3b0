package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/planstore"
	"place/internal/spare"
	"place/model"
)

// worker follows plan.csv in a folder, with slots of one core.
func worker(dir, machine string) *spare.Machine {
	return &spare.Machine{
		Plan: planstore.Served{Dir: dir, Plan: filepath.Join(dir, planFile)}.Watch(), Name: machine,
		Slot: spare.Slot{Size: spare.Room{model.CPU: model.One}, Most: 1000},
	}
}

func slotsAt(w *spare.Machine, hour int) int {
	slots, _, _ := w.Slots(time.Date(2020, 1, 1, hour, 0, 0, 0, time.Local))
	return slots
}

func rewrite(t *testing.T, dir, name, text string) {
	// The watch goes by size and time, and two writes can fall within one tick of the clock.
	old, _ := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text+strings.Repeat("\n", len(old))), 0o600))
}

// busyAtNoon has one machine, which is full to the CPU target in the thirteenth of the curve's 24 parts.
func busyAtNoon(points int) folder {
	var curve []string
	for k := range points {
		curve = append(curve, map[bool]string{true: "16", false: "1"}[24*k/points == 12])
	}
	return folder{appFile: "web," + strings.Join(curve, "|") + ",1,0,0,0,0\n", machineFile: "m1,32,64,0,0,0,0\n", instanceFile: "i1,web,m1\n"}
}

func TestCurvesThatDivideADayLastOne(t *testing.T) {
	for _, points := range []int{24, 288} {
		dir := busyAtNoon(points).write(t)
		require.Zero(t, runIn(t, dir, "solve . --steps 0 -o plan.csv").code)
		assert.Equal(t, []int{15, 0, 15}, []int{slotsAt(worker(dir, "m1"), 11), slotsAt(worker(dir, "m1"), 12), slotsAt(worker(dir, "m1"), 13)})
	}
}

func TestOtherCurvesAreRefusedWhereTimeMatters(t *testing.T) {
	dir := busyAtNoon(50).write(t)
	assert.Contains(t, runIn(t, dir, "check .").stdout, "50 slots of unknown length")
	require.Zero(t, runIn(t, dir, "solve . --steps 0 -o plan.csv").code, "a placement does not depend on the length of a slot")
	_, usable, err := worker(dir, "m1").Slots(time.Now())
	assert.False(t, usable)
	assert.ErrorContains(t, err, "curves of 50 points do not divide 24 hours: give it with --slot-minutes to place solve")

	require.NoError(t, os.WriteFile(filepath.Join(dir, jobFile), []byte("t,1,1,1,5,\n"), 0o600))
	for _, line := range []string{"check .", "solve . --steps 0 -o plan.csv", "bound .", "split . --parts 1 -o parts"} {
		result := runIn(t, dir, line)
		assert.Equal(t, 2, result.code, line)
		assert.Contains(t, result.stderr, "to schedule the jobs, the length of a slot must be known")
	}

	// The summary then keeps the length for all that read the plan.
	require.Zero(t, runIn(t, dir, "solve . --steps 0 -o plan.csv --slot-minutes 24").code)
	assert.Zero(t, runIn(t, dir, "score . plan.csv").code)
	assert.Zero(t, slotsAt(worker(dir, "m1"), 10))
}

func TestOffersOnlyWhatIsFreeUntilTheTableShowsTheMovesMade(t *testing.T) {
	dir := folder{
		appFile: "big,16,60,0,0,0,0\nmid,10,60,0,0,0,0\n", machineFile: repeated(3, "m%d,32,64,0,0,0,0\n"),
		instanceFile: "a,big,m0\nb,mid,m1\n", targetFile: "a,big,m1\nb,mid,m0\n",
	}.write(t)
	require.Zero(t, runIn(t, dir, "migrate . target.csv --steps 0 -o plan.csv").code)
	plan, _ := os.ReadFile(filepath.Join(dir, planFile))
	// One of the two parks on m2. Each state has their homes, and the slots on m0, m1 and m2.
	states := map[string][][2]string{
		"1,a,m2\n2,b,m0\n3,a,m1\n": {{"m0 m1", "0 0 0"}, {"m2 m1", "6 0 0"}, {"m2 m0", "6 0 0"}, {"m1 m0", "6 0 16"}},
		"1,b,m2\n2,a,m1\n3,b,m0\n": {{"m0 m1", "0 0 6"}, {"m0 m2", "0 0 6"}, {"m1 m2", "6 0 6"}, {"m1 m0", "6 0 16"}},
	}[string(plan)]
	require.NotEmpty(t, states, "%s", plan)
	workers := []*spare.Machine{worker(dir, "m0"), worker(dir, "m1"), worker(dir, "m2")}
	for k, state := range states {
		if homes := strings.Fields(state[0]); k > 0 {
			rewrite(t, dir, instanceFile, fmt.Sprintf("a,big,%s\nb,mid,%s\n", homes[0], homes[1]))
		}
		assert.Equal(t, state[1], fmt.Sprint(slotsAt(workers[0], 0), slotsAt(workers[1], 0), slotsAt(workers[2], 0)), state[0])
	}
}

func TestAFailedExportFreesNoSlots(t *testing.T) {
	dir := folder{appFile: "web,1,1,0,0,0,0\n", machineFile: "m1,32,64,0,0,0,0\n", instanceFile: repeated(10, "i%d,web,m1\n")}.write(t)
	require.Zero(t, runIn(t, dir, "solve . --steps 0 -o plan.csv").code)
	running := worker(dir, "m1")
	assert.Equal(t, 6, slotsAt(running, 0))

	rewrite(t, dir, instanceFile, repeated(2, "i%d,web,m1\n"))
	assert.Equal(t, 6, slotsAt(running, 0))
	_, usable, err := worker(dir, "m1").Slots(time.Now())
	assert.False(t, usable)
	assert.ErrorContains(t, err, "has shrunk from 10 rows to 2")

	rewrite(t, dir, instanceFile, repeated(15, "i%d,web,m1\n"))
	assert.Equal(t, 1, slotsAt(running, 0))
}

func TestAPlanThatFailedRunsHaveLeftKeepsItsOwnSettings(t *testing.T) {
	dir := busyAtNoon(50).with(machineFile, repeated(2, "m%d,32,64,0,0,0,0\n")).write(t)
	require.Zero(t, runIn(t, dir, "solve . --steps 0 -o plan.csv --slot-minutes 24 --drain m0").code)
	for _, flags := range []string{"--drain m00", "--jobs " + instanceFile} {
		require.Equal(t, 2, runIn(t, dir, "solve . --steps 0 -o plan.csv "+flags).code)
		assert.Equal(t, []int{0, 15}, []int{slotsAt(worker(dir, "m0"), 0), slotsAt(worker(dir, "m1"), 0)}, flags)
	}
}
