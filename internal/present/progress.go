package present

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"place/score"
	"place/solver"
)

const (
	barSteps    = 1000
	redrawEvery = 100 * time.Millisecond
	// A log gets a line for each tenth of the budget, and one for each phase when it first starts.
	linesPerSet = 10
)

// Progress shows a search's progress: a bar on a terminal, and plain lines elsewhere.
type Progress struct {
	mu       sync.Mutex // signal handlers call Say from another goroutine
	out      io.Writer
	terminal bool
	bar      *progressbar.ProgressBar

	prefix   string
	started  time.Time
	deadline time.Time
	time     time.Duration // 0 if the budget is in steps
	steps    int64

	drawn  time.Time
	lines  int
	phases map[solver.Phase]bool
}

// NewProgress returns a Progress that writes to out.
func NewProgress(out io.Writer) *Progress {
	file, isFile := out.(*os.File)
	return &Progress{out: out, terminal: isFile && term.IsTerminal(int(file.Fd()))}
}

// Begin starts a set, whose budget is limit, or steps if limit is 0.
func (d *Progress) Begin(set string, deadline time.Time, limit time.Duration, steps int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.started, d.deadline, d.time, d.steps = time.Now(), deadline, limit, steps
	d.prefix, d.lines, d.phases = "", 0, map[solver.Phase]bool{}
	if set != "" {
		d.prefix = "set " + set + ": "
	}
	if d.terminal {
		d.bar = progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(d.out), progressbar.OptionSetWidth(12), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
}

// Update shows the state of the search, if a redraw or a new line is due.
func (d *Progress) Update(p solver.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	spent, left := d.spent(p.Steps)
	line, newPhase := int(spent*linesPerSet), !d.phases[p.Phase]
	d.phases[p.Phase] = true
	if due := d.terminal && time.Since(d.drawn) >= redrawEvery || line > d.lines; !due && !newPhase {
		return
	}
	d.drawn, d.lines = time.Now(), max(d.lines, line)

	text := d.prefix + string(p.Phase)
	if p.Cost > 0 {
		text += fmt.Sprintf(", cost %.*f on %s", score.Decimals(p.Cost), p.Cost, Plural(p.Machines, "machine"))
	}
	if left >= 0 {
		text += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	if d.terminal {
		d.bar.Describe(text)
		_ = d.bar.Set(min(int(spent*barSteps), barSteps-1)) // progress is not worth failing for
	} else {
		fmt.Fprintln(d.out, text)
	}
}

// spent is the part of the budget used, and the time left, which is negative if it is not known yet.
func (d *Progress) spent(steps int64) (float64, time.Duration) {
	if d.time > 0 {
		left := max(0, time.Until(d.deadline))
		return 1 - left.Seconds()/d.time.Seconds(), left
	}
	spent := min(1, float64(steps)/float64(max(d.steps, 1)))
	if spent < 0.05 {
		return spent, -1
	}
	return spent, time.Duration(float64(time.Since(d.started)) * (1 - spent) / spent)
}

// End clears the bar.
func (d *Progress) End() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bar != nil {
		_ = d.bar.Finish()
		d.bar = nil
	}
}

// Say prints a message on a line of its own.
func (d *Progress) Say(message string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bar != nil {
		fmt.Fprintln(d.out)
	}
	fmt.Fprintln(d.out, message)
}
