package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// record is one run: most of it is what solve --json prints.
type record struct {
	Fleet      string             `json:"fleet"`
	PeakBytes  int64              `json:"peak_bytes"`
	Limit      float64            `json:"time_limit_seconds"`
	Seconds    float64            `json:"seconds"`
	Cost       float64            `json:"cost"`
	Parts      map[string]float64 `json:"cost_parts"`
	LowerBound float64            `json:"lower_bound"`
	Moves      int                `json:"moves"`
	Steps      float64            `json:"steps_made"`
	Phases     map[string]float64 `json:"phase_seconds"`
}

type runner struct {
	place string
	time  time.Duration
	seeds int
}

func (r *runner) run(cmd *cobra.Command, dir string, fleets []string) error {
	if r.seeds < 1 {
		return errors.New("--seeds must be at least 1")
	}
	if len(fleets) == 0 {
		fleets = []string{filepath.Join(dir, "generated")}
		if _, _, err := r.exec(cmd.Context(), "generate", "-o", fleets[0], "--size", "8000", "--force"); err != nil {
			return err
		}
	}
	fmt.Println(header())
	for _, fleet := range fleets {
		folder, sets, _ := strings.Cut(fleet, ":")
		for set := range strings.SplitSeq(sets, ",") {
			records := make([]record, r.seeds)
			for k := range records {
				if err := r.solve(cmd.Context(), &records[k], dir, folder, set, k+1); err != nil {
					return err
				}
			}
			fmt.Println(row(records))
		}
	}
	return nil
}

func (r *runner) solve(ctx context.Context, result *record, dir, folder, set string, seed int, flags ...string) error {
	result.Fleet = cmp.Or(result.Fleet, set, filepath.Base(folder))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	stem := filepath.Join(dir, fmt.Sprintf("%s-%v-%d", result.Fleet, r.time, seed))
	args := []string{"solve", folder, "--set", set, "--time", r.time.String(), "--seed", fmt.Sprint(seed), "-o", stem + ".csv", "--json"}
	out, peak, err := r.exec(ctx, append(args, flags...)...)
	if err != nil {
		return err
	}
	result.PeakBytes = peak
	if err := json.Unmarshal(out, result); err != nil {
		return err
	}
	out, err = json.Marshal(result)
	if err != nil {
		return err
	}
	return os.WriteFile(stem+".record.json", out, 0o644)
}

// exec returns what place prints, and its peak memory in bytes.
func (r *runner) exec(ctx context.Context, args ...string) (out []byte, peak int64, err error) {
	cmd := exec.CommandContext(ctx, r.place, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err = cmd.Output()
	if err != nil {
		return nil, 0, fmt.Errorf("%v: %w\n%s", cmd, err, &stderr)
	}
	peak = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return out, peak, nil
}
