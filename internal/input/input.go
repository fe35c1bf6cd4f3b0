// Package input loads the fleets of one run: their tables, their rule set and the policy in force.
package input

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"place/internal/baseline"
	"place/internal/output"
	"place/model"
	"place/policy"
)

// Options say what to load.
type Options struct {
	Dir         *string     // the folder of tables; nil if Files names them all
	Sets        []string    // empty for the folder's default set
	Files       model.Files // these replace the folder's tables
	Rules       string      // empty to go by the files' names
	SlotMinutes int         // 0 if it follows from the curves

	PolicyFile string          // empty for the folder's policy
	Overrides  policy.Settings // these replace the file's settings
	IgnoreGain bool            // drop move-cost and min-gain, so that moves need not save anything
	// Recorded is the policy that a stored plan was made under. It takes the place of the
	// file's settings, and Load fails with a *PolicyChangedError if that file has changed.
	Recorded *Policy

	Log io.Writer // receives the policy in force, notes and warnings; nil discards them
}

// Input is the fleets of one run, one for each set.
type Input struct {
	Options  Options
	Rules    model.RuleSet
	Fleets   []Fleet
	Policy   Policy
	Warnings []string
}

// Fleet is one set's problem, with the policy applied, and where it came from.
type Fleet struct {
	*policy.Fleet
	Set        string
	Files      model.Files
	InputFiles map[string]model.Source // the tables that were read, and the policy
	LoadTime   time.Duration
}

// Load reads every set at once, so that a bad table fails before any search starts.
func Load(o Options) (*Input, error) {
	if o.Log == nil {
		o.Log = io.Discard
	}
	folder, sets, err := o.locate()
	if err != nil {
		return nil, err
	}
	inForce, err := o.readPolicy()
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(o.Log, inForce)
	in := &Input{Options: o, Policy: inForce}
	for _, set := range sets {
		fleet, err := in.loadSet(folder, set)
		if err != nil {
			return nil, err
		}
		in.Fleets = append(in.Fleets, fleet)
		for _, warning := range fleet.Warnings {
			if len(sets) > 1 {
				warning = "set " + set + ": " + warning
			}
			in.Warn(warning)
		}
	}
	return in, nil
}

func (o Options) locate() (folder model.Folder, sets []string, err error) {
	if o.Dir != nil {
		folder, err = model.ScanFolder(*o.Dir)
	}
	if err != nil || len(o.Sets) > 0 {
		return folder, o.Sets, err
	}
	set, err := folder.DefaultSet(o.Files)
	return folder, []string{set}, err
}

func (in *Input) loadSet(folder model.Folder, set string) (Fleet, error) {
	started := time.Now()
	files, err := folder.Files(set, in.Options.Files)
	if err != nil {
		return Fleet{}, err
	}
	rules, err := in.rulesFor(files)
	if err != nil {
		return Fleet{}, err
	}
	in.Rules = rules
	p, err := in.Policy.Settings.Load(files, in.Options.SlotMinutes)
	if err != nil {
		return Fleet{}, err
	}
	if err := p.RequireDayForJobs(rules); err != nil {
		return Fleet{}, fmt.Errorf("%s: %w", files.Apps, err)
	}
	if !rules.Jobs && len(p.Tasks) > 0 {
		in.Note(fmt.Sprintf("the %s rules have no jobs, so %s is left out", rules.Name, files.Jobs))
	}
	if len(p.Instances) == 0 && len(p.Apps) > 0 {
		p.Warnings = append(p.Warnings, files.Instances+" lists no instances: if the fleet has some, export the table again")
	}
	fleet := Fleet{Fleet: p, Set: set, Files: files, InputFiles: maps.Clone(p.Sources), LoadTime: time.Since(started)}
	if in.Policy.File != "" {
		fleet.InputFiles[baseline.Policy] = in.Policy.source
	}
	return fleet, nil
}

// rulesFor fails if a set needs other rules than the sets loaded before it.
func (in *Input) rulesFor(files model.Files) (rules model.RuleSet, err error) {
	rules = files.RuleSet()
	if in.Options.Rules != "" {
		rules, err = model.RuleSetNamed(in.Options.Rules)
	}
	if err == nil {
		rules, err = in.Policy.Settings.Rules(rules)
	}
	if err == nil && len(in.Fleets) > 0 && rules != in.Rules {
		err = fmt.Errorf("the sets are for both the %s and the %s rules: choose with --rules", in.Rules.Name, rules.Name)
	}
	return rules, err
}

// Warn logs a warning, and keeps it for the run's result.
func (in *Input) Warn(warning string) {
	fmt.Fprintln(in.Options.Log, "warning:", warning)
	in.Warnings = append(in.Warnings, warning)
}

// Note logs a remark that needs no action.
func (in *Input) Note(note string) { fmt.Fprintln(in.Options.Log, "note:", note) }

// ReadExport reads another instance table for the first fleet. Instances on the policy's lost machines count as unplaced.
func (in *Input) ReadExport(path string) (*model.Export, error) {
	return model.ReadExport(path, in.Fleets[0].Problem, in.Policy.lost())
}

// Access is the permissions for an output that is derived from the tables, the policy and these other files.
func (in *Input) Access(others ...string) output.Access {
	for _, f := range in.Fleets {
		for _, name := range slices.Sorted(maps.Keys(f.InputFiles)) {
			others = append(others, f.InputFiles[name].Path)
		}
	}
	return output.DerivedFrom(others)
}

// Paths lists the policies and every table, including those that Load would not read. No output may replace them.
func (o Options) Paths() []string {
	paths := append(o.Files.Paths(), o.PolicyFile)
	if o.Recorded != nil {
		paths = append(paths, o.Recorded.File)
	}
	if o.Dir != nil {
		folder, _ := model.ScanFolder(*o.Dir) // Load reports a folder that cannot be read
		paths = append(append(paths, folder.Paths()...), filepath.Join(*o.Dir, policy.FileName))
	}
	return paths
}

// WrapError adds the set's name to an error, if the set has one.
func (f Fleet) WrapError(err error) error {
	if f.Set == "" {
		return err
	}
	return fmt.Errorf("set %s: %w", f.Set, err)
}
