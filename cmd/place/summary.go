package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"time"

	"place/model"
	"place/score"
	"place/solver"
)

// summary is a command's result, and the shape of its --json. For several
// sets, its verdict has the means of their costs and the sums of their counts.
type summary struct {
	verdict
	JudgeValid bool           `json:"judge_valid"`
	Rules      string         `json:"rules"`
	Sets       []verdict      `json:"sets,omitempty"`
	Version    string         `json:"version"`
	Policy     *policyInForce `json:"policy,omitempty"`
	Warnings   []string       `json:"warnings,omitempty"`
	*Run
}

// Run records how a plan was made, or why none was.
type Run struct {
	Format      int       `json:"format"`
	Status      string    `json:"status"`
	Error       string    `json:"error,omitempty"`
	Time        time.Time `json:"time"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	PlanDigest  string    `json:"plan_sha256,omitempty"`
	Plan        string    `json:"plan,omitempty"`
	Report      string    `json:"report,omitempty"`
	Seed        uint64    `json:"seed"`
	Steps       *int64    `json:"steps"`
	TimeLimit   float64   `json:"time_limit_seconds,omitempty"`
	Threads     int       `json:"threads"`
	Kernel      string    `json:"kernel"`
	Seconds     float64   `json:"seconds"`
	Interrupted bool      `json:"interrupted"`
	history
}

// verdict is the result for one set.
type verdict struct {
	Set             string                   `json:"set,omitempty"`
	Valid           bool                     `json:"valid"`
	Cost            *float64                 `json:"cost"` // null unless valid
	Parts           *costParts               `json:"cost_parts,omitempty"`
	CostBefore      *float64                 `json:"cost_before,omitempty"`
	Forgone         *float64                 `json:"forgone_gain,omitempty"` // if min-gain has held moves back
	LowerBound      *float64                 `json:"lower_bound,omitempty"`
	MachinesUsed    int                      `json:"machines_used"`
	Moves           int                      `json:"moves"`
	MovesPerRound   []int                    `json:"moves_per_round,omitempty"`
	Batches         int                      `json:"batches"`
	StepsMade       int64                    `json:"steps_made,omitempty"`
	PhaseSeconds    map[solver.Phase]float64 `json:"phase_seconds,omitempty"`
	ViolationCount  int                      `json:"violation_count"`
	Violations      []score.Violation        `json:"violations,omitempty"`
	Reasons         []string                 `json:"reasons,omitempty"` // why solve found no plan
	BreachesAtStart int                      `json:"breaches_at_start,omitempty"`
	BreachCount     int                      `json:"breach_count,omitempty"`
	Breaches        []score.Violation        `json:"breaches,omitempty"`
	Inputs          map[string]string        `json:"inputs,omitempty"`
	InputFiles      map[string]model.Source  `json:"input_files,omitempty"`
	SlotMinutes     int                      `json:"slot_minutes,omitempty"` // if it is known

	problem *model.Problem
	fresh   *planned // the plan, if it has just been made
}

type costParts struct {
	Machines     float64 `json:"machines"`
	OnlineExcess float64 `json:"online_excess"`
	JobExcess    float64 `json:"job_excess"`
}

// blankVerdict has only what was read.
func blankVerdict(f fleet) verdict {
	return verdict{Set: f.set, Inputs: f.Digests, InputFiles: f.inputFiles, SlotMinutes: f.KnownSlotMinutes(), problem: f.Problem}
}

func newVerdict(f fleet, r *score.Result) verdict {
	v := blankVerdict(f)
	v.Valid, v.ViolationCount, v.Violations = r.Valid(), r.ViolationCount, r.Violations
	v.MachinesUsed, v.Moves, v.MovesPerRound, v.Batches = r.Cost.Machines, r.Moves, r.MovesPerRound, r.Batches
	v.BreachesAtStart, v.BreachCount, v.Breaches = r.BreachesAtStart, r.BreachCount, r.Breaches
	if v.Valid {
		v.Cost, v.Parts = new(r.Cost.Total()), &costParts{float64(r.Cost.Machines), r.Cost.OnlineExcess, r.Cost.JobExcess}
	}
	return v
}

// addSearch records what the search knows beyond its plan.
func (v *verdict) addSearch(r *solver.Result) {
	v.LowerBound, v.StepsMade, v.PhaseSeconds = &r.Bound, r.Steps, map[solver.Phase]float64{}
	if v.CostBefore, v.Forgone = &r.Before, r.Forgone; v.Moves == 0 {
		v.CostBefore = v.Cost
	}
	for phase, took := range r.Times {
		v.PhaseSeconds[phase] = seconds(took)
	}
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func failedVerdict(f fleet, err error) verdict {
	v := blankVerdict(f)
	v.Reasons = []string{err.Error()}
	if noPlan, ok := errors.AsType[*solver.NoPlanError](err); ok {
		v.Reasons = noPlan.Reasons
	}
	return v
}

func summarize(in *input, sets []verdict) *summary {
	s := &summary{verdict: sets[0], Rules: in.rules.Name, Version: version(), Policy: &in.policy, Warnings: in.warnings}
	if len(sets) > 1 {
		s.verdict, s.Sets = combine(sets), sets
	}
	s.JudgeValid = s.Valid
	return s
}

func combine(sets []verdict) verdict {
	all := verdict{Valid: true, SlotMinutes: sets[0].SlotMinutes}
	var mean costParts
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
		if all.Valid = all.Valid && v.Valid; v.Valid {
			mean.Machines += v.Parts.Machines / n
			mean.OnlineExcess += v.Parts.OnlineExcess / n
			mean.JobExcess += v.Parts.JobExcess / n
		}
		if v.Valid && v.LowerBound != nil {
			bound, before = bound+*v.LowerBound/n, before+*v.CostBefore/n
		}
	}
	if all.Valid {
		all.Cost, all.Parts = new(mean.Machines+mean.OnlineExcess+mean.JobExcess), &mean
		if sets[0].LowerBound != nil {
			all.LowerBound, all.CostBefore = &bound, &before
		}
	}
	return all
}

// rendered is what show prints.
func rendered(result interface{ text() string }, asJSON bool) []byte {
	var text bytes.Buffer
	_ = show(&text, result, asJSON) // neither a Buffer nor these types can fail
	return text.Bytes()
}

// show prints a command's result for people, or as JSON.
func show(out io.Writer, result interface{ text() string }, asJSON bool) error {
	if !asJSON {
		_, err := io.WriteString(out, result.text())
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
