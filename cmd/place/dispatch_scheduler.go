package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"place/internal/dispatch"
	"place/internal/dispatch/lists"
	"place/internal/dispatch/service"
)

const maxProbeRatio = 10

type schedulerFlags struct {
	service.Scheduler
	tls                  tlsFlags
	listen, file, method string
}

func dispatchSchedulerCommand() *cobra.Command {
	var f schedulerFlags
	cmd := &cobra.Command{
		Use:   "scheduler (--workers ADDRESS,... | --workers-from FILE)",
		Short: "Place clients' jobs on workers",
		Long: `Take jobs over gRPC, and place their tasks by sampling the workers.
Schedulers share nothing, so run as many as you like with the same workers.
Ctrl-C or SIGTERM gives the jobs in hand 20 seconds to finish, and exits.`,
		Example: `  place dispatch scheduler --workers 127.0.0.1:8092,127.0.0.1:8093
  place dispatch scheduler --workers-from workers.txt --listen :8091 --cert s.pem --key s.key --ca ca.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", schedulerAddress, "the `address` to serve on")
	flags.StringSliceVar(&f.Workers, "workers", nil, "the workers' `addresses`")
	flags.StringVar(&f.file, "workers-from", "", "read more from this `file`, one on each line")
	flags.StringVar(&f.method, "method", dispatch.Sticky.String(), "one of "+strings.Join(dispatch.MethodNames, ", "))
	flags.Float64Var(&f.Options.Ratio, "probe-ratio", 2, "the probes for each task")
	flags.IntVar(&f.Options.Backlog, "backlog", 50, "refuse a user's jobs at a priority while it has this many unfinished tasks for each slot")
	f.tls.register(cmd)
	return cmd
}

func (f *schedulerFlags) run(cmd *cobra.Command) (err error) {
	if err := checkLimits(cmd, []limit{{"probe-ratio", f.Options.Ratio, 1, maxProbeRatio}, {"backlog", float64(f.Options.Backlog), 1, 1e6}}); err != nil {
		return err
	}
	f.Options.Method, err = dispatch.MethodNamed(f.method)
	if err != nil {
		return err
	}
	f.Network, err = f.tls.network(cmd)
	if err != nil {
		return err
	}
	if err := f.listWorkers(cmd); err != nil {
		return err
	}
	listener, err := f.Network.Listen(f.listen)
	if err != nil {
		return err
	}
	ctx, log, stop := asService(cmd, "finishing the jobs in hand")
	defer stop()
	f.Log, f.Options.Seed = log, rand.Uint64() // schedulers with one seed would all choose alike
	return f.Serve(ctx, listener)
}

func (f *schedulerFlags) listWorkers(cmd *cobra.Command) error {
	f.Workers = trimmed(f.Workers)
	for _, address := range f.Workers {
		if err := f.Network.Check(address); err != nil {
			return err
		}
	}
	if f.file != "" {
		more, err := lists.Workers(f.file, f.Network.Check)
		if err != nil {
			return err
		}
		f.Workers = append(f.Workers, more...)
	}
	f.Workers = slices.Compact(slices.Sorted(slices.Values(f.Workers)))
	if len(f.Workers) == 0 {
		return usageError(cmd, "name the workers, with --workers or --workers-from")
	}
	return nil
}
