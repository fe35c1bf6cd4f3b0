package main

import (
	"encoding"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"place/model"
	"place/policy"
)

// policyFlags name the policy's file, and override its common settings.
type policyFlags struct {
	path string
	over policy.Settings
}

func (f *policyFlags) register(cmd *cobra.Command) {
	flags, s := pflag.NewFlagSet("", pflag.ContinueOnError), &f.over
	defer addGroup(cmd, policyGroup, flags)
	flags.StringVar(&f.path, "policy", "", "read the policy from this `file` (default: DIR/policy.toml, if it is there)")
	flags.Func("max-moves", "the most moves in the plan: a `number`, or a percentage of the instances", setting(&s.MaxMoves))
	flags.Func("move-cost", "the `cost` that a move must save", setting(&s.MoveCost))
	flags.Func("min-gain", "make only required moves, unless the others save this `cost` in all", setting(&s.MinGain))
	flags.Func("rounds", "the `number` of rounds, from 1 to 3", setting(&s.Rounds))
	flags.Func("max-per-round", "the most of one app's instances that move in a round: a `number` or a percentage", setting(&s.MaxPerRound))
	flags.Func("target-cpu", "the `share` of CPU above which a machine costs extra (default 50%)", setting(&s.TargetCPU))
	flags.Func("cpu-ceiling", "the most of a machine's CPU to use, as a `share`", setting(&s.CPUCeiling))
	flags.Func("memory-ceiling", "the most of a machine's memory to use, as a `share`", setting(&s.MemoryCeiling))
	flags.Func("max-machines", "the most machines in use: a `number` or a percentage", setting(&s.MaxMachines))
	flags.Func("drain", "empty these `machines`, of jobs too: ids or patterns, with commas", words(&s.Drain))
	flags.Func("cordon", "let nothing new arrive on these `machines`", words(&s.Cordon))
	flags.Func("lost", "take the instances on these `machines` as unplaced", words(&s.Lost))
	flags.Func("pinned-apps", "move no instance of these `apps`", words(&s.PinnedApps))
	flags.Func("pinned-instances", "do not move these `instances`", words(&s.PinnedInstances))
}

func setting[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](value **T) func(string) error {
	return func(text string) error {
		*value = new(T)
		return P(*value).UnmarshalText([]byte(text))
	}
}

// words takes an empty list, which is what a script has on most nights.
func words(list *policy.List) func(string) error {
	return func(text string) error {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
			if word = strings.TrimSpace(word); word != "" {
				*list = append(*list, policy.Word(word))
			}
		}
		return nil
	}
}

// policyInForce is the file's settings under the flags'.
type policyInForce struct {
	Settings   policy.Settings `json:"settings"`
	Digest     string          `json:"sha256"` // of the settings
	File       string          `json:"file,omitempty"`
	FileDigest string          `json:"file_sha256,omitempty"`
	FileNamed  bool            `json:"file_named,omitempty"` // by --policy

	source model.Source // its rows are the file's limits
}

// file is the policy's path, or empty if there is none.
func (f *policyFlags) file(dirs []string) string {
	if f.path != "" || len(dirs) == 0 {
		return f.path
	}
	return policy.FileIn(dirs[0])
}

// read returns the policy of this run. For a plan that has a summary, that is the one that it was made under.
func (f *policyFlags) read(dirs []string, made *receipt) (p policyInForce, err error) {
	p.File, p.FileNamed = f.file(dirs), f.path != ""
	if made != nil && made.Policy.FileNamed && !p.FileNamed {
		p.File = made.Policy.File
		if _, err := os.Stat(p.File); err != nil {
			return p, made.stale("its policy " + p.File + " is gone, and no --policy names a copy")
		}
	}
	if p.File != "" {
		if p.Settings, p.FileDigest, err = policy.Read(p.File); err != nil {
			return p, err
		}
		p.source = model.Source{Path: p.File, Rows: len(p.Settings.Describe())}
		if info, err := os.Stat(p.File); err == nil {
			p.source.Bytes = int(info.Size())
		}
	}
	if p.FileNamed { // later commands may start in another folder
		if p.File, err = filepath.Abs(p.File); err != nil {
			return p, err
		}
	}
	if made != nil {
		if p.FileDigest != made.Policy.FileDigest {
			return p, made.stale("the policy file has changed since")
		}
		p.Settings = made.Policy.Settings
	}
	return p.with(p.Settings.With(f.over)), nil
}

func (p policyInForce) with(settings policy.Settings) policyInForce {
	text, _ := json.Marshal(settings) // none of its types can fail
	p.Settings, p.Digest = settings, model.Digest(text)
	return p
}

func (p policyInForce) String() string {
	limits, title := p.Settings.Describe(), "policy"
	if p.File != "" {
		title += " (" + p.File + ")"
	}
	if len(limits) == 0 {
		return title + ": none; the contest's rules alone apply"
	}
	return title + ":\n  " + strings.Join(limits, "\n  ")
}
