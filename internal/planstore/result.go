package planstore

import (
	"errors"
	"time"

	"place/internal/input"
	"place/model"
	"place/score"
	"place/solver"
)

// Result is the outcome for one set.
type Result struct {
	Set             string                   `json:"set,omitempty"`
	Valid           bool                     `json:"valid"`
	Cost            *float64                 `json:"cost"` // null unless valid
	CostParts       *CostParts               `json:"cost_parts,omitempty"`
	CostBefore      *float64                 `json:"cost_before,omitempty"`
	Forgone         *float64                 `json:"forgone_gain,omitempty"` // what the moves that min-gain held back would have saved
	LowerBound      *float64                 `json:"lower_bound,omitempty"`
	Optimal         bool                     `json:"optimal,omitempty"` // the cost meets the lower bound
	MachinesUsed    int                      `json:"machines_used"`
	Moves           int                      `json:"moves"`
	MovesPerRound   []int                    `json:"moves_per_round,omitempty"`
	Batches         int                      `json:"batches"`
	StepsMade       int64                    `json:"steps_made,omitempty"`
	PhaseSeconds    map[solver.Phase]float64 `json:"phase_seconds,omitempty"`
	Operators       []solver.OperatorStats   `json:"operators,omitempty"`
	ViolationCount  int                      `json:"violation_count"`
	Violations      Violations               `json:"violations,omitempty"`
	Reasons         []string                 `json:"reasons,omitempty"` // why solve found no plan
	BreachesAtStart int                      `json:"breaches_at_start,omitempty"`
	BreachCount     int                      `json:"breach_count,omitempty"`
	Breaches        Violations               `json:"breaches,omitempty"`
	Inputs          map[string]string        `json:"inputs,omitempty"`
	InputFiles      map[string]model.Source  `json:"input_files,omitempty"`
	SlotMinutes     int                      `json:"slot_minutes,omitempty"` // if it is known

	Problem *model.Problem `json:"-"` // nil in a summary that was read back
	solved  *solver.Result // set if the plan has just been made
}

// Violations are written for people and scripts. No command needs them from a stored summary.
type Violations []score.Violation

// UnmarshalJSON skips the list, so that a summary stays readable however a violation's fields change.
func (*Violations) UnmarshalJSON([]byte) error { return nil }

// CostParts add up to the cost.
type CostParts struct {
	Machines     float64 `json:"machines"` // the sum of the prices of those in use
	OnlineExcess float64 `json:"online_excess"`
	JobExcess    float64 `json:"job_excess"`
}

// blankResult records only which inputs were read.
func blankResult(f input.Fleet) Result {
	return Result{Set: f.Set, Inputs: f.Digests, InputFiles: f.InputFiles, SlotMinutes: f.KnownSlotMinutes(), Problem: f.Problem}
}

// CheckedResult is the outcome of checking a plan.
func CheckedResult(f input.Fleet, r *score.Result) Result {
	v := blankResult(f)
	v.Valid, v.ViolationCount, v.Violations = r.Valid(), r.ViolationCount, r.Violations
	v.MachinesUsed, v.Moves, v.MovesPerRound, v.Batches = r.Cost.Machines, r.Moves, r.MovesPerRound, r.Batches
	v.BreachesAtStart, v.BreachCount, v.Breaches = r.BreachesAtStart, r.BreachCount, r.Breaches
	if v.Valid {
		v.Cost, v.CostParts = new(r.Cost.Total()), &CostParts{r.Cost.Prices.Float(), r.Cost.OnlineExcess, r.Cost.JobExcess}
	}
	return v
}

// SolvedResult is the outcome of a search that found a plan.
func SolvedResult(f input.Fleet, r *solver.Result) Result {
	v := CheckedResult(f, r.Checked)
	v.solved = r
	v.LowerBound, v.StepsMade, v.PhaseSeconds = &r.Bound, r.Steps, map[solver.Phase]float64{}
	v.CostBefore, v.Forgone, v.Operators = &r.Before, r.Forgone, r.Operators
	v.Optimal = v.Valid && score.Optimal(*v.Cost, r.Bound)
	if v.Moves == 0 {
		v.CostBefore = v.Cost
	}
	for phase, took := range r.Times {
		v.PhaseSeconds[phase] = Seconds(took)
	}
	return v
}

// Seconds is a duration as results give it, to the millisecond.
func Seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// FailedResult is the outcome of a search that ended with an error.
func FailedResult(f input.Fleet, err error) Result {
	v := blankResult(f)
	v.Reasons = Reasons(err)
	return v
}

// Reasons lists why the solver found no plan.
func Reasons(err error) []string {
	if noPlan, ok := errors.AsType[*solver.NoPlanError](err); ok {
		return noPlan.Reasons
	}
	return []string{err.Error()}
}

// combine takes the means of the costs and the sums of the counts.
func combine(sets []Result) Result {
	all := Result{Valid: true, Optimal: true, SlotMinutes: sets[0].SlotMinutes}
	var mean CostParts
	var bound, before float64
	n := float64(len(sets))
	for _, v := range sets {
		if v.SlotMinutes != all.SlotMinutes {
			all.SlotMinutes = 0
		}
		all.MachinesUsed += v.MachinesUsed
		all.Moves += v.Moves
		all.Batches += v.Batches
		all.StepsMade += v.StepsMade
		all.ViolationCount += v.ViolationCount
		all.BreachesAtStart += v.BreachesAtStart
		all.BreachCount += v.BreachCount
		all.Reasons = append(all.Reasons, v.Reasons...)
		all.Valid, all.Optimal = all.Valid && v.Valid, all.Optimal && v.Optimal
		if v.Valid {
			mean.Machines += v.CostParts.Machines / n
			mean.OnlineExcess += v.CostParts.OnlineExcess / n
			mean.JobExcess += v.CostParts.JobExcess / n
		}
		if v.Valid && v.LowerBound != nil {
			bound, before = bound+*v.LowerBound/n, before+*v.CostBefore/n
		}
	}
	if all.Valid {
		all.Cost, all.CostParts = new(mean.Machines+mean.OnlineExcess+mean.JobExcess), &mean
		if sets[0].LowerBound != nil {
			all.LowerBound, all.CostBefore = &bound, &before
		}
	}
	return all
}
