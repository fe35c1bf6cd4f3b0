package score_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/model"
	"place/score"
)

const cases = "../testdata/cases"

func checkCase(t *testing.T, name string) *score.Result {
	dir := filepath.Join(cases, name)
	folder, err := model.ScanFolder(dir)
	require.NoError(t, err)
	files, err := folder.Files("", model.Files{})
	require.NoError(t, err)
	p, err := model.Load(files, model.DefaultSlotMinutes)
	require.NoError(t, err)
	rules := model.Semifinal()
	if strings.HasPrefix(name, "preliminary-") {
		rules = model.Preliminary()
	}
	file, err := model.ReadPlans(filepath.Join(dir, "plan.csv"), []*model.Problem{p}, rules)
	require.NoError(t, err)
	return score.Check(p, rules, file.Plans[0])
}

func TestAgreesWithTheContestJudge(t *testing.T) {
	entries, err := os.ReadDir(cases)
	require.NoError(t, err)
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			expect, err := os.ReadFile(filepath.Join(cases, entry.Name(), "expect.txt"))
			require.NoError(t, err)
			verdict, result := strings.Fields(string(expect)), checkCase(t, entry.Name())
			require.Equal(t, verdict[0] == "valid", result.Valid(), result.Violations)
			if result.Valid() {
				cost, err := strconv.ParseFloat(verdict[1], 64)
				require.NoError(t, err)
				assert.InEpsilon(t, cost, result.Cost.Total(), 1e-6)
			}
		})
	}
}

func TestSaysWhatIsBrokenWhereAndByHowMuch(t *testing.T) {
	const one = model.One
	for name, want := range map[string]score.Violation{
		"a-millionth-over":        {Kind: score.Capacity, Line: 1, Machine: "m1", Instance: "i2", Resource: "memory", Slot: new(97), Minute: new(1455), By: 1},
		"self-rule-broken":        {Kind: score.Interference, Line: 1, Machine: "m1", Instance: "i3", Rule: "A,A,1", By: one},
		"batch-meets-a-peak":      {Kind: score.Capacity, Line: 1, Machine: "m1", Task: "7-1", Resource: "cpu", Slot: new(1), Minute: new(15), By: one / 2},
		"batch-past-midnight":     {Kind: score.Batch, Line: 1, Machine: "m2", Task: "7-1", By: one},
		"one-late-batch":          {Kind: score.Precedence, Line: 3, Machine: "m1", Task: "7-2", By: one},
		"too-many-started":        {Kind: score.TaskCount, Line: 1, Task: "7-1", By: one},
		"left-unplaced":           {Kind: score.Unplaced, Instance: "i2"},
		"twice-in-a-round":        {Kind: score.Round, Line: 2, Instance: "i1"},
		"fourth-round":            {Kind: score.Round, Line: 1, Instance: "i1"},
		"move-after-a-batch":      {Kind: score.BadLine, Line: 3},
		"arrival-brings-its-rule": {Kind: score.Interference, Line: 1, Machine: "m1", Instance: "i3", Rule: "A,B,1", By: one},
	} {
		t.Run(name, func(t *testing.T) {
			result := checkCase(t, name)
			require.Len(t, result.Violations, 1)
			want.Message = result.Violations[0].Message
			assert.EqualExportedValues(t, want, result.Violations[0])
		})
	}
}

func TestKeepsTheEarliestViolationsAndCountsAll(t *testing.T) {
	const lines = 2000
	f, plan := proptest.NewFlat(), &model.Plan{}
	for k := range lines {
		i := f.Instance(2, 0, model.NoMachine)
		plan.Moves = append(plan.Moves, model.Move{Round: 1, Instance: i, To: f.Machine(1, 1), Line: lines - k})
	}
	result := score.Check(&f.Problem, model.Semifinal(), plan)
	assert.Equal(t, lines, result.ViolationCount)
	require.Len(t, result.Violations, score.MaxViolations)
	for k, v := range result.Violations {
		assert.Equal(t, k+1, v.Line)
	}
}

func TestMovesInRounds(t *testing.T) {
	f := proptest.NewFlat()
	a, b := f.Machine(10, 10), f.Machine(10, 10)
	placed, unplaced := f.Instance(6, 1, a), f.Instance(1, 1, model.NoMachine)
	kinds := func(rules model.RuleSet, moves ...model.Move) (kinds []score.Kind) {
		for _, v := range score.Check(&f.Problem, rules, &model.Plan{Moves: moves}).Violations {
			kinds = append(kinds, v.Kind)
		}
		return kinds
	}
	place, stay := model.Move{Round: 1, Instance: unplaced, To: b}, model.Move{Round: 1, Instance: placed, To: a}
	assert.Equal(t, []score.Kind{score.Round}, kinds(model.Semifinal(), place, place), "placed twice in a round")
	assert.Equal(t, []score.Kind{score.Capacity}, kinds(model.Semifinal(), place, stay), "a move to its own machine is a second copy")
	assert.Empty(t, kinds(model.Preliminary(), place, stay), "but not in a sequence")
}

func TestCostInParts(t *testing.T) {
	f := proptest.NewFlat()
	m := f.Machine(10, 10)
	f.Instance(6, 1, m)
	plan := &model.Plan{Batches: []model.Batch{{Task: f.Task(1, 2, 30), Machine: m, Start: 7, Count: 2}}}
	result := score.Check(&f.Problem, model.Semifinal(), plan)
	require.True(t, result.Valid())
	assert.Equal(t, 1, result.Cost.Machines)
	assert.InDelta(t, 2*0.105170918, result.Cost.OnlineExcess, 1e-8)        // 2 · (e^0.1 − 1)
	assert.InDelta(t, 0.349858808-0.105170918, result.Cost.JobExcess, 1e-8) // half the day at e^0.3
}
