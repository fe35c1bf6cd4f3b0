// Command place plans which machine runs what in a cluster.
package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func main() {
	root := rootCommand()
	os.Exit(exitCode(root.ErrOrStderr(), root.Execute()))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "place",
		Short: "Find a cheap placement for a cluster, a migration that reaches it, and a job schedule",
		Example: `  place generate -o demo
  place solve demo --time 10s -o demo/plan.csv
  place score demo demo/plan.csv
  place report demo demo/plan.csv -o demo/report.html`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, "%v", err) })
	root.AddCommand(
		checkCommand(), solveCommand(), scoreCommand(), boundCommand(), initCommand(),
		reportCommand(), explainCommand(), stepsCommand(), applyCommand(), migrateCommand(), generateCommand(),
		splitCommand(), mergeCommand(), routeCommand(), dispatchCommand(),
	)
	addCompletions(root)
	groupFlags(root)
	return root
}

// release is set by the linker in a packaged build.
var release string

// version is the release, or else what the Go tool stamped into the binary: a tag or a commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
