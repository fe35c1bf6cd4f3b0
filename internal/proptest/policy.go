package proptest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/model"
	"place/policy"
)

// Label gives the machines a rack and a zone. Some machines get no value.
func Label(t *rapid.T, p *model.Problem) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "labels"), 0))
	for _, label := range []*model.Label{
		{Name: "rack", Values: []string{"", "r1", "r2", "r3", "r4", "r5", "r6"}}, {Name: "zone", Values: []string{"", "z1", "z2"}},
	} {
		for range p.Machines {
			label.Of = append(label.Of, int32(r.IntN(len(label.Values))))
		}
		p.Labels = append(p.Labels, label)
	}
}

// Policy draws the text of a policy for a Fleet that has been through Label. Each key is set with probability 1/3.
func Policy(t *rapid.T, p *model.Problem, rules model.RuleSet) string {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "policy"), 0))
	var text strings.Builder
	maybe := func(key string, values ...any) {
		if r.IntN(3) == 0 {
			fmt.Fprintf(&text, "%s = %v\n", key, values[r.IntN(len(values))])
		}
	}
	id := func(prefix string, n int) string { return fmt.Sprintf(`["%s%d"]`, prefix, r.IntN(n+1)) }
	maybe("max-moves", 0, 3, `"30%"`, `"60%"`, `"100%"`, `"150%"`)
	maybe("move-cost", 0.001, 0.05, 2)
	maybe("min-gain", 0.1, 3)
	maybe("max-per-round", 1, 3, `"50%"`)
	maybe("target-cpu", 0.3, `"100%"`)
	maybe("cpu-ceiling", `"45%"`, `"80%"`, 0.95)
	maybe("memory-ceiling", `"75%"`, 0.9)
	maybe("max-machines", `"70%"`, `"90%"`)
	for _, key := range []string{"drain", "cordon", "lost"} {
		maybe(key, id("m", len(p.Machines)), `["m?3"]`)
	}
	maybe("pinned-apps", id("a", len(p.Apps)))
	maybe("pinned-instances", id("i", len(p.Instances)), `["i*7"]`)
	if !rules.Sequential() {
		maybe("rounds", 1, 2, 3)
	}
	for _, apps := range []string{"a0", `"a?"`, `"*1"`}[:r.IntN(4)] {
		fmt.Fprintf(&text, "[apps.%s]\n", apps)
		maybe("max-per-round", 2, `"100%"`)
		maybe("require", `{ zone = ["z1", "z2"] }`, `{ rack = "r*" }`)
		maybe("forbid", `{ rack = "r1" }`, `{ zone = "z2" }`)
		maybe("spread", `{ rack = 2 }`, `{ rack = 4, zone = "60%" }`)
	}
	return text.String()
}

// Under returns the problem and the rules with the text of a policy applied.
func Under(t require.TestingT, p *model.Problem, rules model.RuleSet, text string) (*model.Problem, model.RuleSet) {
	settings, err := policy.Parse(policy.FileName, []byte(text))
	require.NoError(t, err)
	fleet, err := settings.Apply(p)
	require.NoError(t, err)
	rules, err = settings.Rules(rules)
	require.NoError(t, err)
	return fleet.Problem, rules
}

// Governed draws a Fleet and a RuleSet under a Policy.
func Governed(t *rapid.T) (*model.Problem, model.RuleSet) {
	p, rules := Fleet(t), RuleSet(t)
	Label(t, p)
	text := Policy(t, p, rules)
	t.Log(text)
	p, rules = Under(t, p, rules, text)
	addPrimitives(t, p)
	return p, rules
}

// addPrimitives sometimes adds rules that the primitives can express and no key does: limits
// on a group of apps, and machines that are ruled out for single instances.
func addPrimitives(t *rapid.T, p *model.Problem) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "primitives"), 0))
	for _, counts := range []model.Counted{model.Residents, model.Restarts} {
		if r.IntN(4) == 0 {
			limit := model.CountLimit{Counts: counts, Most: 1 + r.IntN(6), Apps: some[model.AppID](r, len(p.Apps), 3)}
			if counts == model.Residents {
				limit.Label = p.Labels[0]
			}
			p.Policy.Limits = append(p.Policy.Limits, limit)
		}
	}
	for r.IntN(3) == 0 {
		rule := model.Eligibility{Instances: some[model.InstanceID](r, len(p.Instances), 8), Machines: make([]bool, len(p.Machines)), MayStay: r.IntN(2) == 0, MayStart: r.IntN(2) == 0}
		for _, m := range some[model.MachineID](r, len(p.Machines), len(p.Machines)/2) {
			rule.Machines[m] = true
		}
		p.Policy.Eligibility = append(p.Policy.Eligibility, rule)
	}
}

// some draws up to n of the ids below total, each once.
func some[ID ~int32](r *rand.Rand, total, n int) (ids []ID) {
	for _, id := range r.Perm(total)[:min(total, n)] {
		ids = append(ids, ID(id))
	}
	return ids
}
