package construct_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/score"
	"place/solver/internal/anneal"
	"place/solver/internal/construct"
)

// The router starts from a seed, and construct places whatever it leaves Waiting.
func TestRoutingReachesATargetAssignmentAtItsCost(t *testing.T) {
	reached, ctx := 0, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p, rules, stream := proptest.Fleet(t), proptest.RuleSet(t), random.New(1)
		p.Tasks = nil
		l := construct.Run(proptest.Ended(ctx), migrate.NewLedger(p, rules, kernel.Portable), p.MachineIDs(), &params.Default().Construct, &stream)
		if len(l.Waiting()) > 0 || l.Rounds() < 2 {
			return
		}
		target := l.TargetAssignment()
		shard := target.Whole(&stream)
		for range 5 * len(p.Instances) {
			shard.Move(migrate.Transfer{Instance: model.InstanceID(stream.Below(len(p.Instances))), To: model.MachineID(stream.Below(len(p.Machines)))})
		}
		l = route.Reach(ctx, l, route.Match(l, target, &params.Default().Route), 10_000, &params.Default().Route, &stream)
		whole := len(l.Waiting()) == 0
		l = construct.Run(proptest.Ended(ctx), l, p.MachineIDs(), &params.Default().Construct, &stream)
		if len(l.Waiting()) > 0 {
			return
		}
		verdict := score.Check(p, rules, &model.Plan{Moves: l.Moves()})
		require.Empty(t, verdict.Violations)
		if whole {
			require.InDelta(t, anneal.Measure(target, objective.New(p, rules)).Cost, verdict.Cost.Total(), 1e-3*verdict.Cost.Total())
			reached++
		}
	})
	assert.Greater(t, reached, 30)
}
