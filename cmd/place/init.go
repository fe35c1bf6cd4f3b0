package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"place/internal/output"
	"place/policy"
)

func initCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:     "init DIR",
		Short:   "Write a cautious, commented policy",
		Long:    `Write DIR/policy.toml: 5% of the instances a night, a quarter of an app a round, a move cost, and 10% memory headroom.`,
		Example: "  place init demo",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, "name the folder of tables")
			}
			path := filepath.Join(args[0], policy.FileName)
			if !force && output.HoldsOther(path, policy.Cautious) {
				return fmt.Errorf("%s holds another policy: edit it, or replace it with --force", path)
			}
			if err := output.Write(output.Access{}, output.File{Path: path, Data: policy.Cautious}); err != nil {
				return err
			}
			announce(cmd, fmt.Appendf(nil, "wrote %s: read it, and change what does not suit your fleet\n", path))
			return nil
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace a policy that is there")
	cmd.Flags().StringSlice("set", nil, "changes nothing: all of DIR's `sets` share one policy")
	return cmd
}
