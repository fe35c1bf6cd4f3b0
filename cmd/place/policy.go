package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"place/policy"
)

// registerPolicy adds the flags that name the policy's file, and override its common settings.
func (f *inputFlags) registerPolicy(cmd *cobra.Command) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	defer addGroup(cmd, policyGroup, flags)
	flags.StringVar(&f.PolicyFile, "policy", "", "read the policy from this `file` (default: DIR/policy.toml, if it is there)")
	for _, flag := range policy.Flags() {
		flags.Func(flag.Name, flag.Usage, func(text string) error {
			setting, err := flag.Parse(text)
			f.Overrides = f.Overrides.With(setting)
			return err
		})
	}
}
