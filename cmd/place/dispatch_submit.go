package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/user"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/internal/dispatch"
	"place/internal/dispatch/lists"
	"place/internal/dispatch/service"
	"place/internal/present"
)

type submitFlags struct {
	job           dispatch.Job
	tls           tlsFlags
	schedulers    []string
	file          string
	wait, timeout time.Duration
	json          bool
}

func dispatchSubmitCommand() *cobra.Command {
	var f submitFlags
	cmd := &cobra.Command{
		Use:   "submit (DESCRIPTION... | --tasks FILE)",
		Short: "Run a job, and print its tasks' results",
		Long: `Run one task for each DESCRIPTION, or for each line of FILE, which is JSON such as:

  {"description": "text", "workers": ["w1", "w2"], "labels": {"disk": "ssd"}}

If a scheduler fails, the tasks without a result go to the next. Then, or if its
worker or executor dies, a task may run twice. It exits with 1 unless all succeed.`,
		Example: `  place dispatch submit 100ms 100ms 250ms
  place dispatch submit --schedulers 127.0.0.1:8091,127.0.0.1:8090 --tasks job.jsonl --priority 5 --json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.schedulers, "schedulers", []string{schedulerAddress}, "the `addresses` to try, in order")
	flags.StringVar(&f.file, "tasks", "", "read the tasks from this `file`, or with - from standard input")
	flags.StringVar(&f.job.Name, "name", "", "the job's name, for the executors (default: a random one)")
	flags.StringVar(&f.job.User, "user", "", "whose share the job counts against (default: your login)")
	flags.Int32Var(&f.job.Priority, "priority", 0, "from 0 to 9; a worker serves the highest first")
	flags.StringSliceVar(&f.job.Workers, "on", nil, "run only on the workers with these `names`")
	flags.Func("label", "run only on workers with this `NAME=VALUE`; repeat it for more", pairs(&f.job.Labels, asIs))
	flags.DurationVar(&f.wait, "wait", 5*time.Second, "how long to try while no scheduler or worker is up")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Minute, "give up the job after this long")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	f.tls.register(cmd)
	return cmd
}

func (f *submitFlags) prepare(cmd *cobra.Command, descriptions []string) (err error) {
	switch {
	case (f.file == "") == (len(descriptions) == 0):
		return usageError(cmd, "give either the tasks' descriptions or --tasks")
	case len(f.schedulers) == 0:
		return usageError(cmd, "--schedulers is empty: give an address such as %s", schedulerAddress)
	case cmd.Flags().Changed("on") && len(f.job.Workers) == 0: // an unset variable must not lift the constraint
		return usageError(cmd, "--on is empty: name some workers, or leave it out to allow all")
	case f.wait < 0 || f.timeout <= 0:
		return usageError(cmd, "--wait must be 0 or more, and --timeout above 0")
	case f.file == "-":
		f.file = "/dev/stdin"
	}
	if login, err := user.Current(); err == nil { // a container's user may have no name
		f.job.User = cmp.Or(f.job.User, login.Username)
	}
	f.job.Name, f.job.Workers = cmp.Or(f.job.Name, rand.Text()), trimmed(f.job.Workers)
	for k, description := range descriptions {
		f.job.Tasks = append(f.job.Tasks, dispatch.Task{Number: int32(k + 1), Description: description})
	}
	if f.file != "" {
		f.job.Tasks, err = lists.Tasks(f.file)
	}
	return err
}

func (f *submitFlags) run(cmd *cobra.Command, descriptions []string) error {
	if err := f.prepare(cmd, descriptions); err != nil {
		return err
	}
	network, err := f.tls.network(cmd)
	if err != nil {
		return err
	}
	client, err := service.NewClient(network, trimmed(f.schedulers))
	if err != nil {
		return err
	}
	defer client.Close()
	client.Wait, client.Note = f.wait, func(text string) { cmd.PrintErrln("note:", text) }
	signalled, signals := catchSignals(cmd.Context(), func(text string) { cmd.PrintErrln(text) }, "giving up the job")
	defer signals.stop()
	// No deadline: gRPC would pass it on, and the scheduler could be the first to see it.
	ctx, giveUp := context.WithCancelCause(cmd.Context())
	defer context.AfterFunc(signalled, func() { giveUp(errors.New("it was stopped by a signal")) })()
	defer time.AfterFunc(f.timeout, func() { giveUp(fmt.Errorf("it took over %v, which is its --timeout", f.timeout)) }).Stop()

	result := newJobResult(&f.job)
	err = client.Run(ctx, &f.job, result.add)
	if err != nil && !errors.Is(err, service.ErrUnfinished) {
		return err
	}
	result.end(err)
	if result.Failed > 0 && err == nil {
		err = fmt.Errorf("%w: %s failed", service.ErrUnfinished, present.Plural(result.Failed, "task"))
	}
	return cmp.Or(present.Write(cmd.OutOrStdout(), result, f.json), err)
}

// jobResult is a job's results, in the order of its tasks.
type jobResult struct {
	Job        string       `json:"job"`
	Done       int          `json:"done"`
	Failed     int          `json:"failed"`
	Unfinished int          `json:"unfinished"`
	Time       float64      `json:"response_ms"`
	Error      string       `json:"error,omitempty"`
	Tasks      []taskResult `json:"tasks"`

	started time.Time
}

type taskResult struct {
	Task     int32   `json:"task"`
	Status   string  `json:"status"`
	Worker   string  `json:"worker"`
	Attempts int32   `json:"attempts"`
	Time     float64 `json:"response_ms"`
	Output   string  `json:"output"`
	Error    string  `json:"error,omitempty"`
}

const taskDone, taskFailed, taskUnfinished = "done", "failed", "unfinished"

func newJobResult(job *dispatch.Job) *jobResult {
	o := &jobResult{Job: job.Name, Unfinished: len(job.Tasks), started: time.Now()}
	for _, t := range job.Tasks {
		o.Tasks = append(o.Tasks, taskResult{Task: t.Number, Status: taskUnfinished})
	}
	return o
}

func (o *jobResult) add(r dispatch.Report) {
	status, count := taskDone, &o.Done
	if r.Error != "" {
		status, count = taskFailed, &o.Failed
	}
	*count++
	o.Unfinished--
	o.Tasks[r.Number-1] = taskResult{r.Number, status, r.Worker, r.Attempts, o.elapsed(), r.Output, r.Error}
}

func (o *jobResult) end(err error) {
	o.Time = o.elapsed()
	if err != nil {
		o.Error = err.Error()
	}
}

func (o *jobResult) elapsed() float64 { return float64(time.Since(o.started).Microseconds()) / 1000 }

// Text quotes what comes from a worker, so that it stays on its line and cannot steer a terminal.
func (o *jobResult) Text() string {
	var b strings.Builder
	for _, t := range o.Tasks {
		switch {
		case t.Status == taskDone:
			fmt.Fprintf(&b, "task %d done on %q: %q\n", t.Task, t.Worker, t.Output)
		case t.Worker != "":
			fmt.Fprintf(&b, "task %d failed on %q: %q\n", t.Task, t.Worker, t.Error)
		case t.Status == taskFailed:
			fmt.Fprintf(&b, "task %d failed: %q\n", t.Task, t.Error)
		}
	}
	fmt.Fprintf(&b, "%d done, %d failed and %d unfinished in %.0f ms\n", o.Done, o.Failed, o.Unfinished, o.Time)
	return b.String()
}
