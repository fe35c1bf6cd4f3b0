package planstore

import (
	"cmp"
	"errors"

	"place/internal/input"
	"place/model"
	"place/score"
)

// Plan is a stored plan with its fleet, and the checker's result on it.
type Plan struct {
	Input   *input.Input
	Fleet   input.Fleet
	Plan    *model.Plan
	Path    string
	Checked *score.Result
	Stale   error // why the summary does not match; only LoadEvenIfStale sets it

	digest  string
	summary *Summary // nil if there is none, or it is stale
	notes   []string
}

// Load reads a plan for one set, and its fleet. The plan's summary supplies the rules, the slot length,
// the set and the policy, where the options leave them open. It fails with ErrStale if the summary does not match.
func Load(o input.Options, path string) (*Plan, error) { return load(o, path, false) }

// LoadEvenIfStale is like Load, but reports a summary that does not match in Plan.Stale.
func LoadEvenIfStale(o input.Options, path string) (*Plan, error) { return load(o, path, true) }

func load(o input.Options, path string, allowStale bool) (*Plan, error) {
	summary, err := readSummary(path)
	if err != nil {
		return nil, err
	}
	p := &Plan{Path: path}
	if summary == nil {
		p.Input, err = input.Load(o)
	} else {
		o = summary.withDefaults(o)
		p.Input, err = summary.loadInput(o)
	}
	if errors.Is(err, ErrStale) && allowStale {
		p.Stale, summary = err, nil
		p.Input, err = input.Load(o)
	}
	if err != nil {
		return nil, err
	}
	p.Fleet = p.Input.Fleets[0]
	file, err := readPlanFile(path, p.Input)
	if err != nil {
		return nil, err
	}
	if summary != nil {
		p.Stale = summary.checkDigests(file.Digest, p.Fleet.Digests)
	}
	switch {
	case p.Stale != nil && !allowStale:
		return nil, p.Stale
	case p.Stale != nil:
		summary = nil
	case summary == nil:
		p.note("there is no " + SummaryPath(path) + ", so nothing shows which inputs and policy the plan was made for")
	case !summary.SameSettings(p.Input):
		p.note(OtherSettings)
	}
	p.Plan, p.digest, p.summary = file.Plans[0], file.Digest, summary
	p.Checked = score.Check(p.Fleet.Problem, p.Input.Rules, p.Plan)
	return p, nil
}

// withDefaults fills in the rules, the slot length and the set from the summary.
func (s *Summary) withDefaults(o input.Options) input.Options {
	o.Rules = cmp.Or(o.Rules, s.Rules)
	s.DefaultSlotMinutes(&o)
	if len(o.Sets) == 0 && o.Dir != nil && s.Set != "" {
		o.Sets = []string{s.Set}
	}
	return o
}

// loadInput loads the fleet under the policy that the summary records.
func (s *Summary) loadInput(o input.Options) (*input.Input, error) {
	if err := s.checkUsable(); err != nil {
		return nil, err
	}
	o.Recorded = &s.Policy
	in, err := input.Load(o)
	if changed, ok := errors.AsType[*input.PolicyChangedError](err); ok {
		return nil, s.stale(changed.Reason)
	}
	return in, err
}

// readPlanFile reads a plan for the input's first fleet.
func readPlanFile(path string, in *input.Input) (*model.PlanFile, error) {
	return model.ReadPlans(path, []*model.Problem{in.Fleets[0].Problem}, in.Rules)
}

func (p *Plan) note(text string) {
	p.Input.Note(text)
	p.notes = append(p.notes, text)
}
