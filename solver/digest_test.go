package solver_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"

	"place/internal/generate"
	"place/internal/kernel"
	"place/internal/proptest"
	"place/model"
	"place/solver"
)

// These tests pin the plan and the bound of runs at a fixed number of steps, so that a
// refactoring can show that it changed nothing. After a change to the search, run them with -update.
// None uses AVX-512, since a machine without it could not renew that digest.
var (
	update  = flag.Bool("update", false, "write the digests anew")
	contest = flag.String("contest", "", "the `folder` that holds the contest's semifinal/ and preliminary/")
)

var digestPolicies = map[string]string{
	"none":     "",
	"cautious": "max-moves = '5%'\nmax-per-round = '25%'\nmove-cost = 0.01\nmemory-ceiling = '90%'",
	"budget":   "max-moves = '60%'",
	"gain":     "min-gain = 1\ndrain = ['machine_3']",
	"ceilings": "cpu-ceiling = '55%'\nmemory-ceiling = '70%'\ntarget-cpu = '40%'",
	"machines": "max-machines = '70%'\ncordon = ['machine_1?']\nlost = ['machine_5']\npinned-instances = ['inst_*77']",
	"labels":   "[apps.'app_1*']\nspread = { rack = '40%' }\nmax-per-round = 2\n[apps.'app_2*']\nforbid = { rack = 'rack_1' }",
}

type pinnedRun struct {
	name    string
	p       *model.Problem
	rules   model.RuleSet
	policy  string
	options solver.Options
}

func (r pinnedRun) id() string {
	return fmt.Sprintf("%s/%s/%s/%s/threads-%d", r.name, r.rules.Name, r.policy, r.options.Kernel, r.options.Threads)
}

func (r pinnedRun) digest(t *testing.T) string {
	p, rules := proptest.Under(t, r.p, r.rules, digestPolicies[r.policy])
	result, err := solver.Solve(t.Context(), p, rules, r.options)
	require.NoError(t, err)
	var plan bytes.Buffer
	require.NoError(t, result.Plan.Write(&plan, p, rules))
	return fmt.Sprintf("%.16s cost %.6f bound %.6f", model.Digest(plan.Bytes()), result.Checked.Cost.Total(), result.Bound)
}

func checkDigests(t *testing.T, path string, runs []pinnedRun) {
	if !cpu.X86.HasFMA {
		t.Skip("the digests are for x86-64 with FMA: other processors round differently")
	}
	pinned := map[string]string{}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		id, digest, _ := strings.Cut(strings.TrimSpace(line), " ")
		pinned[id] = digest
	}
	for _, run := range runs {
		t.Run(run.id(), func(t *testing.T) {
			if _, err := kernel.Named(run.options.Kernel); err != nil {
				t.Skip(err)
			}
			digest := run.digest(t)
			if *update {
				pinned[run.id()] = digest
			}
			assert.Equal(t, pinned[run.id()], digest)
		})
	}
	if *update {
		var lines bytes.Buffer
		for _, id := range slices.Sorted(maps.Keys(pinned)) {
			fmt.Fprintln(&lines, id, pinned[id])
		}
		require.NoError(t, os.WriteFile(path, lines.Bytes(), 0o644))
	}
}

func TestDigestsOfGeneratedFleets(t *testing.T) {
	var runs []pinnedRun
	large, small := generate.Fleet(100, 1), generate.Fleet(3, 2)
	for _, rules := range []model.RuleSet{model.Semifinal(), model.Preliminary()} {
		for _, policy := range slices.Sorted(maps.Keys(digestPolicies)) {
			for threads := 1; threads <= 2; threads++ {
				runs = append(runs, pinnedRun{"100-machines", large, rules, policy, solver.Options{Steps: 500_000, Seed: 1, Threads: threads, Kernel: "avx2"}})
			}
		}
		runs = append(runs, pinnedRun{"100-machines", large, rules, "none", solver.Options{Steps: 200_000, Seed: 2, Threads: 2, Kernel: "portable"}})
		for _, policy := range []string{"none", "budget"} { // a small fleet gets many cycles
			runs = append(runs, pinnedRun{"3-machines", small, rules, policy, solver.Options{Steps: 3_000_000, Seed: 3, Threads: 1, Kernel: "avx2"}})
		}
	}
	checkDigests(t, "testdata/generated.digests", runs)
}

func TestDigestsOfTheContestsSets(t *testing.T) {
	if *contest == "" {
		t.Skip("needs -contest")
	}
	var runs []pinnedRun
	for _, c := range []struct {
		folder, set, policy string
		threads             int
	}{
		{"semifinal", "a", "none", 2},
		{"semifinal", "c", "none", 2},
		{"semifinal", "e", "cautious", 1},
		{"semifinal", "e", "budget", 2},
		{"preliminary", "b", "none", 2},
	} {
		p, rules, err := model.LoadFolder(filepath.Join(*contest, c.folder), c.set)
		require.NoError(t, err)
		runs = append(runs, pinnedRun{"set-" + c.set, p, rules, c.policy, solver.Options{Steps: 20_000_000, Seed: 1, Threads: c.threads, Kernel: "avx2"}})
	}
	checkDigests(t, "testdata/contest.digests", runs)
}
