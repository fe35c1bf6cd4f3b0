package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"place/model"
)

// tracker finds how far along its route each instance is.
type tracker struct {
	p, now *model.Problem
	round  int

	rest        model.Plan // the moves still to make, with the instance ids of now
	done        int        // how many of this round's moves are made
	late, notes []string
}

// follow compares the plan with the current fleet, fills in the results, and returns the names of the instances that are
// gone.
func (t *tracker) follow(plan *model.Plan) (gone []string) {
	ids := make(map[string]model.InstanceID, len(t.now.Instances))
	for i, inst := range t.now.Instances {
		ids[inst.Name] = model.InstanceID(i)
	}
	routes := make([][]model.Move, len(t.p.Instances))
	for _, move := range plan.InOrder() {
		routes[move.Instance] = append(routes[move.Instance], move)
	}
	for i, route := range routes {
		inst := &t.p.Instances[i]
		if id, present := ids[inst.Name]; !present || t.now.Instances[id].App != inst.App {
			gone = append(gone, inst.Name)
			if len(route) > 0 {
				t.notes = append(t.notes, fmt.Sprintf("%s is gone, so its moves are left out", inst.Name))
			}
		} else if len(route) > 0 {
			t.resume(inst, id, route)
		}
	}
	slices.SortStableFunc(t.rest.Moves, func(a, b model.Move) int { return cmp.Compare(a.Line, b.Line) })
	return gone
}

// resume adds to t.rest the moves of an instance's route that are not made yet. id is the instance's id in t.now.
func (t *tracker) resume(inst *model.Instance, id model.InstanceID, route []model.Move) {
	stops, due := []model.MachineID{inst.Home}, 0 // due counts the moves in earlier rounds
	for _, move := range route {
		stops = append(stops, move.To)
		if move.Round < t.round {
			due++
		}
	}
	at := t.now.Instances[id].Home
	made := due + slices.Index(stops[due:], at)
	if made < due {
		if k := slices.Index(stops, at); k >= 0 {
			t.late = append(t.late, fmt.Sprintf("%s has yet to move to %s in round %d", inst.Name, t.p.Machines[route[k].To].Name, route[k].Round))
			return
		}
		made, t.notes = due, append(t.notes, fmt.Sprintf("%s is not where the plan expects it", inst.Name))
	}
	for k, move := range route {
		move.Instance = id
		if k >= made {
			t.rest.Moves = append(t.rest.Moves, move)
		} else if move.Round == t.round {
			t.done++
		}
	}
}
