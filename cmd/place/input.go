package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"place/internal/baseline"
	"place/internal/output"
	"place/model"
	"place/policy"
)

// inputFlags choose the tables and the rules, for every command that reads a fleet.
type inputFlags struct {
	sets        []string
	files       model.Files
	rules       string
	slotMinutes int // 0 if it follows from the curves
	policy      policyFlags

	made     *receipt // of the plan that the command carries out, if any
	gainless bool     // the moves need not save anything
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	defer addGroup(cmd, inputGroup, flags)
	flags.StringSliceVar(&f.sets, "set", nil, "which of DIR's `sets` to use, such as a; check, solve, score and bound take several, such as a,b,c")
	flags.StringVar(&f.rules, "rules", "", "semifinal or preliminary (default: preliminary if the file names say so)")
	flags.StringVar(&f.files.Apps, "apps", "", "read the apps from this `file`")
	flags.StringVar(&f.files.Machines, "machines", "", "read the machines from this `file`")
	flags.StringVar(&f.files.Instances, "instances", "", "read the instances from this `file`")
	flags.StringVar(&f.files.Interference, "interference", "", "read the interference rules from this `file`")
	flags.StringVar(&f.files.Jobs, "jobs", "", "read the jobs from this `file`")
	flags.StringVar(&f.files.Labels, "labels", "", "read the machines' labels from this `file`")
	f.policy.register(cmd)
	flags.IntVar(&f.slotMinutes, "slot-minutes", 0, "how long each point of a curve holds (default: 15 for 98 points or flat curves, and else what makes 24 hours)")
}

// input is the fleets of one command.
type input struct {
	rules    model.RuleSet
	fleets   []fleet
	policy   policyInForce
	warnings []string
}

type fleet struct {
	*policy.Fleet
	origin     string // DIR, or without it the table of machines
	set        string
	files      model.Files
	inputFiles map[string]model.Source // the tables that were read, and the policy
	loadTime   time.Duration
}

// load reads every set at once, so that a bad table fails before any search starts.
// dirs is DIR, or empty if flags name the tables.
func (f *inputFlags) load(cmd *cobra.Command, dirs []string) (*input, error) {
	folder, sets, err := f.locate(cmd, dirs)
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("slot-minutes") && f.slotMinutes < 1 {
		return nil, usageError(cmd, "--slot-minutes must be 1 or more")
	}
	in := &input{}
	if in.policy, err = f.policy.read(dirs, f.made); err != nil {
		return nil, err
	}
	if settings := in.policy.Settings; f.gainless {
		settings.MoveCost, settings.MinGain = nil, nil
		in.policy = in.policy.with(settings)
	}
	cmd.PrintErrln(in.policy)
	for _, set := range sets {
		started := time.Now()
		files, err := folder.Files(set, f.files)
		if err != nil {
			return nil, err
		}
		if err := f.chooseRules(in, files); err != nil {
			return nil, err
		}
		p, err := in.policy.Settings.Load(files, f.slotMinutes)
		if err != nil {
			return nil, err
		}
		if err := p.RequireDayForJobs(in.rules); err != nil {
			return nil, fmt.Errorf("%s: %w", files.Apps, err)
		}
		if !in.rules.Jobs && len(p.Tasks) > 0 {
			cmd.PrintErrf("note: the %s rules have no jobs, so %s is left out\n", in.rules.Name, files.Jobs)
		}
		loaded := fleet{Fleet: p, origin: files.Machines, set: set, files: files, inputFiles: maps.Clone(p.Sources), loadTime: time.Since(started)}
		if len(dirs) > 0 {
			loaded.origin = dirs[0]
		}
		if in.policy.File != "" {
			loaded.inputFiles[baseline.Policy] = in.policy.source
		}
		in.fleets = append(in.fleets, loaded)
		if len(p.Instances) == 0 && len(p.Apps) > 0 {
			p.Warnings = append(p.Warnings, files.Instances+" lists no instances: if the fleet has some, export the table again")
		}
		for _, warning := range p.Warnings {
			if len(sets) > 1 {
				warning = "set " + set + ": " + warning
			}
			in.warn(cmd, warning)
		}
	}
	return in, nil
}

func (in *input) warn(cmd *cobra.Command, warning string) {
	cmd.PrintErrln("warning:", warning)
	in.warnings = append(in.warnings, warning)
}

// access is for an output that is derived from the tables, the policy and these other files.
func (in *input) access(others ...string) output.Access {
	for _, f := range in.fleets {
		for _, name := range slices.Sorted(maps.Keys(f.inputFiles)) {
			others = append(others, f.inputFiles[name].Path)
		}
	}
	return output.DerivedFrom(others)
}

// keepSlots takes the length of a slot from a plan's summary, unless the flag gives one. The plan's minutes mean nothing in other slots.
func (f *inputFlags) keepSlots(made *receipt) {
	if made != nil {
		f.slotMinutes = cmp.Or(f.slotMinutes, made.SlotMinutes)
	}
}

// inReach lists the files that no output may replace: policies and every table, read or not.
func (f *inputFlags) inReach(dirs []string) []string {
	paths := append(f.files.Paths(), f.policy.path)
	if f.made != nil {
		paths = append(paths, f.made.Policy.File)
	}
	for _, dir := range dirs {
		folder, _ := model.ScanFolder(dir) // load reports a folder that cannot be read
		paths = append(append(paths, folder.Paths()...), filepath.Join(dir, policy.FileName))
	}
	return paths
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
	if len(f.sets) > 0 {
		return folder, trimmed(f.sets), nil
	}
	set, err := folder.DefaultSet(f.files)
	return folder, []string{set}, err
}

// trimmed lets a flag's list have a space after each comma.
func trimmed(list []string) (words []string) {
	for _, word := range list {
		words = append(words, strings.TrimSpace(word))
	}
	return words
}

func (f *inputFlags) chooseRules(in *input, files model.Files) (err error) {
	rules := files.RuleSet()
	if f.rules != "" {
		if rules, err = model.RuleSetNamed(f.rules); err != nil {
			return err
		}
	}
	if rules, err = in.policy.Settings.Rules(rules); err != nil {
		return err
	}
	if len(in.fleets) > 0 && rules != in.rules {
		return fmt.Errorf("the sets are for both the %s and the %s rules: choose with --rules", in.rules.Name, rules.Name)
	}
	in.rules = rules
	return nil
}
