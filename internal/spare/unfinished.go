package spare

import (
	"math"

	"place/model"
)

// Unfinished is a plan without the moves that p's instances show to be made.
//
// A move counts as made if its instance is on that move's machine, or on that of a later move. A route may return to
// its start, so a second or third move counts only if every move of the earlier rounds is made.
func Unfinished(p *model.Problem, rules model.RuleSet, plan *model.Plan) *model.Plan {
	moves, routes := plan.InOrder(), map[model.InstanceID][]int{}
	for k, move := range moves {
		routes[move.Instance] = append(routes[move.Instance], k)
	}
	// A turn is a round, or in a sequence the place of a move.
	turn := func(k int) int {
		if rules.Sequential() {
			return k
		}
		return moves[k].Round
	}
	// madeBy counts the moves of a route that are made, if the rollout has come to a turn.
	madeBy := func(route []int, now int) (made int) {
		for n, k := range route {
			if moves[k].To == p.Instances[moves[k].Instance].Home && (n == 0 || turn(k) <= now) {
				made = n + 1
			}
		}
		return made
	}
	now := math.MaxInt // the first turn that certainly has a move left
	for _, route := range routes {
		if made := madeBy(route, math.MaxInt); made < len(route) {
			now = min(now, turn(route[made]))
		}
	}
	rest := &model.Plan{Batches: plan.Batches, BadLines: plan.BadLines}
	for k, move := range moves {
		route := routes[move.Instance]
		if made := madeBy(route, now); made == 0 || k > route[made-1] {
			rest.Moves = append(rest.Moves, move)
		}
	}
	return rest
}
