package main

import (
	"strings"

	"github.com/spf13/cobra"

	"place/internal/dispatch"
	"place/internal/router"
	"place/model"
)

// addCompletions gives cobra's completion command examples, and teaches it folders and the values of flags.
func addCompletions(root *cobra.Command) {
	values := map[string]cobra.CompletionFunc{
		"rules":   cobra.FixedCompletions([]string{model.Semifinal().Name, model.Preliminary().Name}, cobra.ShellCompDirectiveNoFileComp),
		"kernel":  cobra.FixedCompletions([]string{"auto", "avx512", "avx2", "portable"}, cobra.ShellCompDirectiveNoFileComp),
		"routing": cobra.FixedCompletions([]string{string(router.Absolute), string(router.Relative)}, cobra.ShellCompDirectiveNoFileComp),
		"method":  cobra.FixedCompletions(dispatch.MethodNames, cobra.ShellCompDirectiveNoFileComp),
		"set":     completeSets,
	}
	for _, cmd := range commandsBelow(root) {
		if strings.Contains(cmd.Use, "DIR") && cmd.Name() != "worker" {
			cmd.ValidArgsFunction = completeFolderFirst
		}
		for flag, complete := range values {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails for the commands that lack the flag
		}
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  place completion bash"
	for _, shell := range completion.Commands() {
		shell.Example = "  " + shell.CommandPath()
	}
}

func commandsBelow(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = append(append(all, cmd), commandsBelow(cmd)...)
	}
	return all
}

func completeFolderFirst(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return nil, cobra.ShellCompDirectiveDefault
}

func completeSets(_ *cobra.Command, args []string, _ string) (sets []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		folder, _ := model.ScanFolder(args[0]) // one that cannot be read has no sets
		sets = folder.Sets()
	}
	return sets, cobra.ShellCompDirectiveNoFileComp
}
