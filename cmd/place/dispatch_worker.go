package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"place/internal/dispatch"
	"place/internal/dispatch/service"
	"place/internal/planstore"
	"place/internal/spare"
)

type workerFlags struct {
	service.Worker
	tls             tlsFlags
	slot            slotFlags
	plan            planstore.Served
	listen, machine string
	slots           int
}

func dispatchWorkerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker (--slots N | --fleet DIR --plan FILE --machine ID) [flags] -- EXECUTOR [ARG...]",
		Short: "Run the tasks that schedulers send",
		Long: `Keep one EXECUTOR running for each slot, and hand it tasks. It prints the line "ready".
Then it reads a line of JSON for each task, and prints one in reply:

  {"id":1,"job":"report","task":3,"user":"etl","description":"text"}
  {"id":1,"output":"text"}      or      {"id":1,"error":"text"}

A task whose worker, executor or scheduler dies is placed again, and so may run twice.
Ctrl-C or SIGTERM hands back the queue, finishes the running tasks, and exits.`,
		Example: `  place dispatch worker --slots 4 --name w1 --label disk=ssd --share etl=2 -- place dispatch executor
  place dispatch worker --fleet demo --plan demo/plan.csv --machine machine_3 -- place dispatch executor`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", workerAddress, "the `address` to serve on")
	flags.StringVar(&f.Name, "name", "", "what constraints call this worker (default: --machine, or else the host's name and the port)")
	flags.Func("label", "a `NAME=VALUE` that constraints may ask for; repeat it for more", pairs(&f.Labels, asIs))
	flags.IntVar(&f.slots, "slots", 0, "how many tasks run at once")
	flags.StringVar(&f.plan.Dir, "fleet", "", "follow a plan for the tables in this `folder`")
	flags.StringVar(&f.plan.Set, "set", "", "which of the folder's `sets` to use")
	flags.StringVar(&f.plan.Plan, "plan", "", "the plan's `file`; it is read again when it changes")
	flags.StringVar(&f.machine, "machine", "", "have as many slots as the plan leaves free on the machine with this `id`")
	f.slot.register(cmd)
	flags.Func("share", "a user's share of the slots, as `USER=WEIGHT`; the others have 1", pairs(&f.Options.Shares, parseShare))
	flags.IntVar(&f.Options.Queue, "queue", 1000, "the most reservations or tasks that wait at one priority; one user gets half")
	flags.DurationVar(&f.Timeout, "task-timeout", time.Minute, "fail a task that takes longer, and replace its executor")
	f.tls.register(cmd)
	return cmd
}

func parseShare(text string) (float64, error) {
	share, err := strconv.ParseFloat(text, 64)
	if err != nil || !(share >= 0.001 && share <= 1000) {
		return 0, errors.New("a weight is a number from 0.001 to 1000")
	}
	return share, nil
}

func (f *workerFlags) check(cmd *cobra.Command, command []string) error {
	planned := firstGiven(cmd, "fleet", "set", "plan", "machine", "slot-cpu", "slot-memory")
	switch given := cmd.Flags().Changed("slots"); {
	case len(command) == 0 || cmd.ArgsLenAtDash() != 0:
		return usageError(cmd, "end the line with -- and the executor's command, such as: -- place dispatch executor")
	case given && planned != "":
		return usageError(cmd, "--slots fixes the slots, and --%s is for following a plan: leave out one", planned)
	case !given && (f.plan.Dir == "" || f.plan.Plan == "" || f.machine == ""):
		return usageError(cmd, "give --slots, or all of --fleet, --plan and --machine")
	case f.Timeout <= 0:
		return usageError(cmd, "--task-timeout must be above 0")
	case len(f.Labels) > dispatch.MaxLabels:
		return usageError(cmd, "give at most %d labels", dispatch.MaxLabels)
	case given && (f.slots < 1 || f.slots > dispatch.MaxSlots):
		return usageError(cmd, "--slots must be from 1 to %d", dispatch.MaxSlots)
	}
	return checkLimits(cmd, []limit{{"queue", float64(f.Options.Queue), 1, 10_000}})
}

func (f *workerFlags) run(cmd *cobra.Command, command []string) (err error) {
	if err := f.check(cmd, command); err != nil {
		return err
	}
	f.Network, err = f.tls.network(cmd)
	if err != nil {
		return err
	}
	listener, err := f.Network.Listen(f.listen)
	if err != nil {
		return err
	}
	host, _ := os.Hostname() // the port alone will do
	f.Name = cmp.Or(f.Name, f.machine, fmt.Sprint(host, ":", listener.Addr().(*net.TCPAddr).Port))
	if err := (dispatch.Constraint{Workers: []string{f.Name}, Labels: f.Labels}).Check(); err != nil {
		return err
	}
	// A worker only passes messages, and its machine is busy. A second thread would cost more in waking than it gives.
	runtime.GOMAXPROCS(1)
	ctx, log, stop := asService(cmd, "finishing the running tasks")
	defer stop()
	f.Command, f.Log, f.Slots = command, log, func() int { return f.slots }
	if f.machine != "" {
		f.Slots, err = f.followPlan(log)
		if err != nil {
			return err
		}
	}
	return f.Serve(ctx, listener)
}

// followPlan fails if the plan is of no use at the start. Later that leaves the worker without slots.
func (f *workerFlags) followPlan(log *slog.Logger) (func() int, error) {
	machine := spare.Machine{Plan: f.plan.Watch(), Name: f.machine, Slot: f.slot.Slot}
	if _, usable, err := machine.Slots(time.Now()); !usable {
		return nil, err
	}
	var logged error
	return func() int {
		slots, _, err := machine.Slots(time.Now())
		if err != nil && fmt.Sprint(err) != fmt.Sprint(logged) {
			log.Warn("plan", "problem", err)
		}
		logged = err
		return slots
	}, nil
}
