package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"place/model"
)

// FileIn is the path of a folder's policy, or empty if it has none. A broken link counts as one, so that reading it fails.
func FileIn(dir string) string {
	path := filepath.Join(dir, FileName)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

// LoadFolder reads a set from dir, or its only one if set is empty, as place solve does: under the
// folder's policy, and with the rule set that the file names and that policy call for.
//
// If the policy names something that the fleet lacks, the error is an *UnmatchedError. The
// fleet and the rules are returned with it, for a caller that knows the name to be gone for good.
func LoadFolder(dir, set string) (*Fleet, model.RuleSet, error) {
	files, err := model.FindFiles(dir, set)
	if err != nil {
		return nil, model.RuleSet{}, err
	}
	var settings Settings
	if path := FileIn(dir); path != "" {
		settings, _, err = Read(path)
		if err != nil {
			return nil, model.RuleSet{}, err
		}
	}
	rules, err := settings.Rules(files.RuleSet())
	if err != nil {
		return nil, rules, err
	}
	fleet, err := settings.Load(files, 0)
	if err != nil {
		return nil, rules, err
	}
	if err := fleet.RequireDayForJobs(rules); err != nil {
		return nil, rules, err
	}
	if len(fleet.Unmatched) > 0 {
		return fleet, rules, &UnmatchedError{fleet.Unmatched}
	}
	return fleet, rules, nil
}
