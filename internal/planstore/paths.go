package planstore

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"place/internal/output"
	"place/model"
	"place/policy"
)

// checkSideOutput fails if path cannot be written, or would replace the plan, its summary, its lock or one of the others.
// A full disk is no reason to go without the plan, so it is left for the write to report.
func checkSideOutput(path, plan string, others []string) error {
	if path == "" {
		return nil
	}
	if err := checkNewOutput(path, others); err != nil && !output.IsDiskFull(err) {
		return err
	}
	for _, taken := range append([]string{plan, SummaryPath(plan), output.LockPath(plan)}, others...) {
		if taken != "" && output.Absolute(path) == output.Absolute(taken) {
			return fmt.Errorf("writing %s would overwrite %s: name another file", path, taken)
		}
	}
	return nil
}

// checkNewOutput is output.Check, and also refuses a name that a later run would take for a table or a policy.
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

// CheckReportPath fails if writing a plan's report to path would replace the plan, its summary, one of the others, or any
// file that is not a page. The last is an easy mistake, because -o names the plan in other commands.
func CheckReportPath(path, plan string, others []string) error {
	if err := checkSideOutput(path, plan, others); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && !pageName.MatchString(path) {
		return fmt.Errorf("%s exists, and its name does not end in .html: name another file, or remove it", path)
	}
	return nil
}

var pageName = regexp.MustCompile(`(?i)\.html?(\.gz)?$`)
