package main

import (
	"errors"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"place/internal/dispatch"
	"place/internal/dispatch/executor"
	"place/internal/dispatch/service"
	"place/internal/spare"
	"place/model"
)

const schedulerAddress, workerAddress = "127.0.0.1:8091", "127.0.0.1:8092"

func dispatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "dispatch",
		Short:   "Run short, unplanned tasks on the capacity that a plan leaves free",
		Example: "  place dispatch simulate --workers 20 --tasks 10 --load 0.8 --jobs 1000",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError(cmd, "name a command: simulate, worker, scheduler or submit")
		},
	}
	cmd.AddCommand(dispatchSimulateCommand(), dispatchWorkerCommand(), dispatchSchedulerCommand(), dispatchSubmitCommand(), &cobra.Command{
		Use:     "executor",
		Short:   "Be an example executor, whose tasks are times to sleep",
		Example: "  place dispatch worker --slots 4 -- place dispatch executor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			runtime.GOMAXPROCS(1) // it does one thing at a time
			return executor.Example(cmd.InOrStdin(), cmd.OutOrStdout())
		},
	})
	return cmd
}

// tlsFlags are all given, or none.
type tlsFlags struct{ cert, key, ca string }

func (f *tlsFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cert, "cert", "", "show the certificate in this `file`; other users, and any address but loopback, need it")
	cmd.Flags().StringVar(&f.key, "key", "", "the `file` with the certificate's key")
	cmd.Flags().StringVar(&f.ca, "ca", "", "trust the peers that the authority in this `file` has signed, and no others")
}

func (f *tlsFlags) network(cmd *cobra.Command) (service.Network, error) {
	switch {
	case firstGiven(cmd, "cert", "key", "ca") == "": // an unset variable must not change who is trusted
		return service.SameUser()
	case f.cert == "" || f.key == "" || f.ca == "":
		return service.Network{}, usageError(cmd, "mutual TLS needs a file for each of --cert, --key and --ca")
	}
	return service.MutualTLS(f.cert, f.key, f.ca)
}

// slotFlags say what one slot takes of a plan's free capacity.
type slotFlags struct{ spare.Slot }

func (f *slotFlags) register(cmd *cobra.Command) {
	f.Slot = spare.Slot{Size: spare.Room{model.One, model.One}, Most: dispatch.MaxSlots}
	cmd.Flags().Func("slot-cpu", "the `amount` of CPU that a slot takes, such as 2 or 250m (default 1)", func(text string) error {
		cpu, unit, err := model.ParseQuantity(text)
		if err == nil && (cpu == 0 || unit != model.Plain) {
			err = errors.New("it must be above 0, and not a size: write it like 2 or 250m")
		}
		f.Size[model.CPU] = cpu
		return err
	})
	cmd.Flags().Func("slot-memory", "the `amount` of memory that a slot takes, written as in the tables, such as 2 or 2Gi (default 1)", func(text string) (err error) {
		f.Size[model.Memory], f.MemoryUnit, err = model.ParseQuantity(text)
		return err
	})
}

// pairs reads a flag of NAME=VALUE, which may be repeated.
func pairs[T any](into *map[string]T, parse func(value string) (T, error)) func(string) error {
	return func(text string) (err error) {
		name, value, ok := strings.Cut(text, "=")
		if _, repeated := (*into)[name]; !ok || name == "" || repeated || strings.Contains(value, "=") {
			return errors.New("write NAME=VALUE, with the flag once for each name")
		}
		if *into == nil {
			*into = map[string]T{}
		}
		(*into)[name], err = parse(value)
		return err
	}
}

func asIs(text string) (string, error) { return text, nil }
