package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/internal/router"
	"place/internal/split"
	"place/model"
	"place/solver"
)

type splitFlags struct {
	input       inputFlags
	options     split.Options
	dir         string
	force, json bool
	guard       guard
}

// splitPatience bounds the search for the parts' first plans, which is long only where there is none.
const splitPatience = 2 * time.Minute

func splitCommand() *cobra.Command {
	var f splitFlags
	cmd := &cobra.Command{
		Use:   "split DIR --parts N -o OUT",
		Short: "Cut a fleet into parts that can be solved apart",
		Long: `Write OUT/part-0 to OUT/part-(N-1), each a whole data set with its share of the policy.
Every rack and every shape of machine is dealt evenly. An instance goes with its
machine. Unplaced instances and whole jobs go where the routing policy sends them.`,
		Example: `  place split demo --parts 2 -o parts
  place split semifinal --set c --parts 4 -o parts --force --routing relative`,
		RunE: f.run,
	}
	f.input.register(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.options.Parts, "parts", 0, "how many parts")
	flags.StringVarP(&f.dir, "output", "o", "", "the `folder` to write the parts to")
	flags.TextVar(&f.options.Routing, "routing", router.Absolute, "the routing `policy`: absolute or relative")
	flags.BoolVar(&f.force, "force", false, "replace the parts of another split")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	f.guard.register(cmd)
	return cmd
}

func (f *splitFlags) run(cmd *cobra.Command, dirs []string) error {
	switch {
	case f.dir == "" || f.dir == "-":
		return usageError(cmd, "-o is missing: name the folder to write")
	case f.options.Parts < 1 || f.options.Parts > split.MaxParts:
		return usageError(cmd, "give --parts, from 1 to %d", split.MaxParts)
	case f.options.Routing == router.InQueue:
		return usageError(cmd, "a data set has no queues: give --routing absolute or relative")
	case len(f.input.sets) > 1:
		return usageError(cmd, "name one set")
	}
	f.input.files.ReadLabels = true
	in, err := f.input.load(cmd, dirs)
	if err != nil {
		return err
	}
	if err := f.guard.readHistory(f.summaryStem()); err != nil {
		return err
	}
	if err := f.guard.check(in); err != nil {
		return err
	}
	p := in.fleets[0].Problem
	if err := solver.Precheck(p, in.rules); err != nil {
		return err
	}
	f.options.Digest = in.splitDigest()
	ctx, cancel := context.WithTimeout(cmd.Context(), splitPatience)
	defer cancel()
	parts, err := split.Fleet(ctx, p, in.rules, in.policy.Settings, f.options)
	if err != nil {
		return err
	}
	if err := f.write(in, parts, f.input.inReach(dirs)); err != nil {
		return err
	}
	survivePipes()
	if p.KnownSlotMinutes() != model.UsualSlotMinutes(p.Slots) {
		cmd.PrintErrf("note: solve each part, and merge, with --slot-minutes %d\n", p.SlotMinutes)
	}
	if isFolder(f.folder(len(parts))) {
		cmd.PrintErrf("note: %s, and any after it, is left from another split\n", f.folder(len(parts)))
	}
	announce(cmd, rendered(f.survey(cmd, in, parts), f.json))
	return nil
}

// splitDigest stands for a fleet and its terms. It leaves out the labels, which merge reads only for a policy.
func (in *input) splitDigest() string {
	tables := maps.Clone(in.fleets[0].Digests)
	delete(tables, "labels")
	text, _ := json.Marshal([]any{tables, in.policy.Digest, in.rules.Name, in.fleets[0].SlotMinutes}) // none of these types can fail
	return model.Digest(text)
}

func (f *splitFlags) folder(part int) string { return filepath.Join(f.dir, fmt.Sprint("part-", part)) }

type splitResult struct {
	Parts    []partResult `json:"parts"`
	Version  string       `json:"version"`
	Warnings []string     `json:"warnings,omitempty"`
}

type partResult struct {
	Folder    string         `json:"folder"`
	Machines  int            `json:"machines"`
	Instances int            `json:"instances"`
	Unplaced  int            `json:"unplaced"`
	Tasks     int            `json:"tasks"`
	Binding   model.Resource `json:"binding_resource"`
	Tightness float64        `json:"tightness"`
}

func (f *splitFlags) survey(cmd *cobra.Command, in *input, parts []split.Part) *splitResult {
	result := &splitResult{Version: version()}
	for k, p := range parts {
		if p.NoPlan != nil {
			in.warn(cmd, fmt.Sprintf("if the whole fleet has a plan, use fewer parts. For %s, %v", f.folder(k), p.NoPlan))
		}
		use := model.Binding(p.Uses(in.rules))
		result.Parts = append(result.Parts, partResult{f.folder(k), len(p.Machines), len(p.Instances), p.Unplaced(), len(p.Tasks), use.Resource, use.Tightness})
	}
	result.Warnings = in.warnings
	return result
}

func (r *splitResult) text() string {
	var b strings.Builder
	for _, part := range r.Parts {
		fmt.Fprintf(&b, "wrote %s: %s, %s (%d unplaced), %s; %v binds at %.1f%%\n", part.Folder,
			plural(part.Machines, "machine"), plural(part.Instances, "instance"), part.Unplaced, plural(part.Tasks, "task"), part.Binding, 100*part.Tightness)
	}
	return b.String()
}
