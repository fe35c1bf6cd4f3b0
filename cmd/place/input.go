package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/model"
)

// inputFlags choose the tables and the rules, for every command that reads a fleet.
type inputFlags struct {
	sets        []string
	files       model.Files
	rules       string
	slotMinutes int
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.sets, "set", nil, "which of DIR's `sets` to use, such as a, or a,b,c,d,e for one submission")
	flags.StringVar(&f.rules, "rules", "", "semifinal or preliminary (default: preliminary if the file names say so)")
	flags.StringVar(&f.files.Apps, "apps", "", "read the apps from this `file`")
	flags.StringVar(&f.files.Machines, "machines", "", "read the machines from this `file`")
	flags.StringVar(&f.files.Instances, "instances", "", "read the instances from this `file`")
	flags.StringVar(&f.files.Interference, "interference", "", "read the interference rules from this `file`")
	flags.StringVar(&f.files.Jobs, "jobs", "", "read the jobs from this `file`")
	flags.IntVar(&f.slotMinutes, "slot-minutes", model.DefaultSlotMinutes, "how long each point of a curve holds")
}

// input is the fleets of one command.
type input struct {
	rules  model.RuleSet
	fleets []fleet
	tables []string // every table in reach, read or not
}

type fleet struct {
	*model.Problem
	set      string
	loadTime time.Duration
}

// load reads every set at once, so that a bad table fails before any search starts.
// dirs is DIR, or empty if flags name the tables.
func (f *inputFlags) load(cmd *cobra.Command, dirs []string) (*input, error) {
	folder, sets, err := f.locate(cmd, dirs)
	if err != nil {
		return nil, err
	}
	in := &input{tables: slices.Concat(folder.Paths(), f.files.Paths())}
	for _, set := range sets {
		started := time.Now()
		files, err := folder.Files(set, f.files)
		if err != nil {
			return nil, err
		}
		if err := f.chooseRules(in, files); err != nil {
			return nil, err
		}
		p, err := model.Load(files, f.slotMinutes)
		if err != nil {
			return nil, err
		}
		if !in.rules.Jobs && len(p.Tasks) > 0 {
			cmd.PrintErrf("note: the %s rules have no jobs, so %s is left out\n", in.rules.Name, files.Jobs)
		}
		in.fleets = append(in.fleets, fleet{p, set, time.Since(started)})
	}
	return in, nil
}

func (f *inputFlags) locate(cmd *cobra.Command, dirs []string) (folder model.Folder, sets []string, err error) {
	switch {
	case len(dirs) == 1:
		if folder, err = model.ScanFolder(dirs[0]); err != nil {
			return folder, nil, err
		}
	case len(dirs) > 1:
		return folder, nil, usageError(cmd, "too many arguments")
	case f.files.Apps == "" || f.files.Machines == "" || f.files.Instances == "" || len(f.sets) > 0:
		return folder, nil, usageError(cmd, "an argument is missing")
	}
	for _, set := range f.sets {
		sets = append(sets, strings.TrimSpace(set))
	}
	if len(sets) > 0 {
		return folder, sets, nil
	}
	set, err := folder.DefaultSet(f.files)
	return folder, []string{set}, err
}

func (f *inputFlags) chooseRules(in *input, files model.Files) (err error) {
	rules := files.RuleSet()
	if f.rules != "" {
		if rules, err = model.RuleSetNamed(f.rules); err != nil {
			return err
		}
	}
	if len(in.fleets) > 0 && rules != in.rules {
		return fmt.Errorf("the sets are for both the %s and the %s rules: choose with --rules", in.rules.Name, rules.Name)
	}
	in.rules = rules
	return nil
}
