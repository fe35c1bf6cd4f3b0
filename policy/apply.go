package policy

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"place/model"
)

// Fleet is a problem under a policy.
type Fleet struct {
	*model.Problem
	// Matched and Unmatched are the policy's names and patterns. Whether one that
	// matches nothing is a mistake or ordinary churn is for the caller to judge.
	Matched   []Name
	Unmatched []Unmatched
	// Warnings are about the labels, and about the first 20 unmatched names.
	Warnings []string
}

// Load reads a fleet, and applies the settings to it. For slotMinutes see model.Load.
func (s Settings) Load(files model.Files, slotMinutes int) (*Fleet, error) {
	isLost, lostHomes := Lost.In(s).Matches(), map[string]bool{}
	files.IsLost = func(machine string) bool {
		if isLost(machine) {
			lostHomes[machine] = true
		}
		return lostHomes[machine]
	}
	p, err := model.Load(files, slotMinutes)
	if err != nil {
		return nil, err
	}
	c := newCompiler(p, keys(lostHomes))
	c.needLabels = sync.OnceValue(func() error { return c.readLabels(files.Labels) })
	if files.ReadLabels && files.Labels != "" {
		if err := c.needLabels(); err != nil {
			return nil, err
		}
	}
	return c.compile(s)
}

// Apply returns a copy of p, which has no policy yet, under the settings.
func (s Settings) Apply(p *model.Problem) (*Fleet, error) {
	p, err := p.Validated(model.RuleSet{})
	if err != nil {
		return nil, err
	}
	own := *p
	own.Dimensions, own.Instances = slices.Clone(p.Dimensions), slices.Clone(p.Instances)
	return newCompiler(&own, nil).compile(s)
}

// Rules applies the settings that change a rule set.
func (s Settings) Rules(rules model.RuleSet) (model.RuleSet, error) {
	for _, k := range topKeys {
		if value, set := s.top[k.name]; set && k.adjust != nil {
			if err := k.adjust(&rules, value); err != nil {
				return rules, err
			}
		}
	}
	return rules, nil
}

func (c *compiler) readLabels(path string) error {
	if path == "" {
		return errors.New("the policy uses labels, but there is no machine_labels.csv: add it, or name it with --labels")
	}
	file, err := model.ReadLabels(path, c.p)
	if err != nil {
		return err
	}
	c.p.Labels, c.p.Digests["labels"], c.p.Sources["labels"] = file.Labels, file.Digest, file.Source
	if len(file.Gone) > 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("%s lists machines that are not in the fleet, %d in all: %s",
			path, len(file.Gone), c.machineNames.missing(Word(file.Gone[0]))))
	}
	return nil
}
