package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"place/internal/output"
	"place/model"
	"place/policy"
)

// checkSideOutput finds out whether a file can be saved without harm to a plan, to what lies beside that, or to any of the others.
// A full disk is no reason to go without the plan, so it is left for the write to report.
func checkSideOutput(path, plan string, others []string) error {
	if path == "" {
		return nil
	}
	if err := checkNewOutput(path, others); err != nil && !output.IsDiskFull(err) {
		return err
	}
	for _, taken := range append([]string{plan, summaryPath(plan), output.LockPath(plan)}, others...) {
		if taken != "" && output.Absolute(path) == output.Absolute(taken) {
			return fmt.Errorf("writing %s would overwrite %s: name another file", path, taken)
		}
	}
	return nil
}

// checkNewOutput is output.Check for a file that is no table.
func checkNewOutput(path string, inputs []string) error {
	err := output.Check(path, inputs)
	if err != nil && !output.IsDiskFull(err) {
		return err
	}
	for _, name := range []string{path, output.Resolve(path)} {
		if model.IsTableName(name) || filepath.Base(name) == policy.FileName {
			return fmt.Errorf("%s would later be read as a table or policy: name another file", name)
		}
	}
	return err
}

// holdsOther reports whether writing this text would replace a different one.
func holdsOther(path string, text []byte) bool {
	old, err := os.ReadFile(path)
	return !os.IsNotExist(err) && !bytes.Equal(old, text)
}

// announce prints the result of a command whose work is the files that it has written. The exit
// code tells what became of those, so it does not change if standard output is full or closed.
func announce(cmd *cobra.Command, text []byte) {
	survivePipes()
	if _, err := cmd.OutOrStdout().Write(text); err != nil {
		warnAlways(output.CannotWrite("the result to standard output", err))
	}
}

// warnAlways is for trouble that --quiet must not hide.
func warnAlways(err error) { fmt.Fprintln(os.Stderr, "warning:", err) }
