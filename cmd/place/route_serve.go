package main

import (
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"

	"place/internal/planstore"
	"place/internal/router"
	"place/internal/router/fromplan"
	"place/internal/router/service"
)

type serveFlags struct {
	config, listen string
	drain          time.Duration
}

func routeServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve --config FILE",
		Short: "Answer, over HTTP, which cluster a job should go to",
		Long: `Poll the clusters in the background, and answer GET /v1/route from their latest
snapshots. /openapi.yaml describes the API. FILE is TOML, such as:

  policy = "absolute"    # or relative, or queue

  [clusters.east]
  yarn = ["http://rm1.east.example:8088", "http://rm2.east.example:8088"]

  [clusters.west]
  address = "west.example:8032"
  fleet = "west"         # a folder of tables
  plan = "west/plan.csv"

Ctrl-C or SIGTERM finishes the requests in hand, and exits.`,
		Example: `  place route serve --config router.toml
  place route serve --config router.toml --listen :8090 --drain 5s`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().StringVar(&f.config, "config", "", "read the clusters and the policy from this `file`")
	cmd.Flags().StringVar(&f.listen, "listen", "127.0.0.1:8090", "the `address` to serve on; the service has no login")
	cmd.Flags().DurationVar(&f.drain, "drain", 0, "after a signal, go on serving for this long, but not ready")
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command) error {
	switch {
	case f.config == "":
		return usageError(cmd, "--config is missing: name the file that lists the clusters")
	case f.listen == "": // an unset variable must not open the service to all
		return usageError(cmd, "--listen is empty: give an address such as 127.0.0.1:8090")
	case f.drain < 0:
		return usageError(cmd, "--drain must be 0 or more")
	}
	config, err := service.ReadConfig(f.config)
	if err != nil {
		return err
	}
	ctx, log, stop := asService(cmd, "finishing the requests in hand")
	defer stop()
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	return service.New(config, planSource, log).Serve(ctx, listener, f.drain)
}

func planSource(c service.ClusterConfig) service.Source {
	return &fromplan.Source{
		Plan:   planstore.Served{Dir: c.Fleet, Set: c.Set, Plan: c.Plan}.Watch(),
		Unit:   router.Resources{router.Cores: c.CoresPerUnit, router.Memory: c.MBPerUnit},
		Unseen: router.Unseen{Time: c.JobTime.Duration, Size: router.Resources{router.Cores: c.JobCores, router.Memory: c.JobMemoryMB}},
	}
}
