package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/internal/input"
	"place/internal/planstore"
	"place/internal/present"
	"place/internal/router"
	"place/internal/split"
	"place/model"
	"place/solver"
)

type splitFlags struct {
	input   inputFlags
	options split.Options
	writer  planstore.SplitWriter
	json    bool
}

// splitTimeout bounds the search for the parts' first plans, which takes long only if a part has none.
const splitTimeout = 2 * time.Minute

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
	flags.StringVarP(&f.writer.Dir, "output", "o", "", "the `folder` to write the parts to")
	flags.TextVar(&f.options.Routing, "routing", router.Absolute, "the routing `policy`: absolute or relative")
	flags.BoolVar(&f.writer.Force, "force", false, "replace the parts of another split")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	registerGuard(cmd, &f.writer.Guard)
	return cmd
}

func (f *splitFlags) run(cmd *cobra.Command, dirs []string) error {
	switch {
	case f.writer.Dir == "" || f.writer.Dir == "-":
		return usageError(cmd, "-o is missing: name the folder to write")
	case f.options.Parts < 1 || f.options.Parts > split.MaxParts:
		return usageError(cmd, "give --parts, from 1 to %d", split.MaxParts)
	case f.options.Routing == router.InQueue:
		return usageError(cmd, "a data set has no queues: give --routing absolute or relative")
	case len(f.input.Sets) > 1:
		return usageError(cmd, "name one set")
	}
	f.input.Files.ReadLabels = true
	in, err := f.input.load(cmd, dirs)
	if err != nil {
		return err
	}
	if err := f.writer.CheckInput(in); err != nil {
		return err
	}
	p := in.Fleets[0].Problem
	if err := solver.Precheck(p, in.Rules); err != nil {
		return err
	}
	f.options.Digest = planstore.SplitDigest(in)
	ctx, cancel := context.WithTimeout(cmd.Context(), splitTimeout)
	defer cancel()
	parts, err := split.Fleet(ctx, p, in.Rules, in.Policy.Settings, f.options)
	if err != nil {
		return err
	}
	if err := f.writer.Write(in, parts); err != nil {
		return err
	}
	survivePipes()
	if !p.HasUsualDay() {
		cmd.PrintErrf("note: solve each part, and merge, with --slot-minutes %d\n", p.KnownSlotMinutes())
	}
	if isFolder(f.writer.PartDir(len(parts))) {
		cmd.PrintErrf("note: %s, and any after it, is left from another split\n", f.writer.PartDir(len(parts)))
	}
	announce(cmd, present.Bytes(f.describe(in, parts), f.json))
	return nil
}

type splitResult struct {
	Parts    []partResult `json:"parts"`
	Version  string       `json:"version"`
	Warnings []string     `json:"warnings,omitempty"`
}

type partResult struct {
	Folder    string  `json:"folder"`
	Machines  int     `json:"machines"`
	Instances int     `json:"instances"`
	Unplaced  int     `json:"unplaced"`
	Tasks     int     `json:"tasks"`
	Binding   string  `json:"binding_resource"`
	Tightness float64 `json:"tightness"`
}

func (f *splitFlags) describe(in *input.Input, parts []split.Part) *splitResult {
	result := &splitResult{Version: version()}
	for k, p := range parts {
		if p.NoPlan != nil {
			in.Warn(fmt.Sprintf("if the whole fleet has a plan, use fewer parts. For %s, %v", f.writer.PartDir(k), p.NoPlan))
		}
		use := model.Binding(p.Uses(in.Rules))
		result.Parts = append(result.Parts, partResult{f.writer.PartDir(k), len(p.Machines), len(p.Instances), p.Unplaced(), len(p.Tasks), use.Name, use.Tightness})
	}
	result.Warnings = in.Warnings
	return result
}

func (r *splitResult) Text() string {
	var b strings.Builder
	for _, part := range r.Parts {
		fmt.Fprintf(&b, "wrote %s: %s, %s (%d unplaced), %s; %v binds at %.1f%%\n", part.Folder,
			present.Plural(part.Machines, "machine"), present.Plural(part.Instances, "instance"), part.Unplaced, present.Plural(part.Tasks, "task"), part.Binding, 100*part.Tightness)
	}
	return b.String()
}
