package model

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Files are the paths of one fleet's tables. Interference, Jobs and Labels may be empty.
type Files struct {
	Apps, Machines, Instances, Interference, Jobs string
	// Labels is read only for a policy that needs it, or if ReadLabels is set.
	Labels     string
	ReadLabels bool

	// IsLost, if set, reports whether a machine is lost, so that its instances count as unplaced. The machine table need not list it.
	IsLost func(machine string) bool
}

// stems are the tables' published names, in the order of Files. The first three are required.
var stems = []string{"app_resources", "machine_resources", "instance_deploy", "app_interference", "job_info", "machine_labels"}

const (
	appsTable = iota
	machinesTable
	instancesTable
	rulesTable
	jobsTable
	labelsTable

	requiredTables = rulesTable
)

var labelsFile = stems[labelsTable] + ".csv"

const preliminaryPrefix = "scheduling_preliminary_"

func (f *Files) fields() []*string {
	return []*string{&f.Apps, &f.Machines, &f.Instances, &f.Interference, &f.Jobs, &f.Labels}
}

// Paths lists the files that are named.
func (f *Files) Paths() []string {
	var paths []string
	for _, path := range f.fields() {
		if *path != "" {
			paths = append(paths, *path)
		}
	}
	return paths
}

// RuleSet is the rule set that the files' names imply.
func (f *Files) RuleSet() RuleSet {
	if strings.HasPrefix(strings.ToLower(filepath.Base(f.Instances)), preliminaryPrefix) {
		return Preliminary()
	}
	return Semifinal()
}

// Folder is a directory of tables, for one set or several.
type Folder struct {
	dir    string
	tables []tableFile
	others []string
}

type tableFile struct {
	path, stem string
	set        string // empty if all sets share it
}

var tableName = regexp.MustCompile(`(?i)^(` + preliminaryPrefix + `(?:([a-z0-9]+)_)?)?(` +
	strings.Join(stems, "|") + `)(?:_\d{8})?(?:\.([\w-]+))?\.csv(?:\.gz)?$`)

// IsTableName reports whether ScanFolder would take a file for a table.
func IsTableName(path string) bool { return tableName.MatchString(filepath.Base(path)) }

// ScanFolder finds the tables in dir by their published names.
func ScanFolder(dir string) (Folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Folder{}, fmt.Errorf("cannot read the folder of tables: %w", err)
	}
	folder := Folder{dir: dir}
	for _, entry := range entries {
		match := tableName.FindStringSubmatch(entry.Name())
		if match == nil {
			folder.others = append(folder.others, entry.Name())
			continue
		}
		set := cmp.Or(match[4], match[2])
		if set == "" && match[1] != "" {
			set = "a" // the first preliminary set was published without its letter
		}
		folder.tables = append(folder.tables, tableFile{filepath.Join(dir, entry.Name()), strings.ToLower(match[3]), set})
	}
	return folder, nil
}

// LoadFolder reads a set from dir, or its only one if set is empty, with the rules that its file names call for.
// It reads no policy, so a plan for this problem may break the folder's. To load as the command does, use policy.LoadFolder.
func LoadFolder(dir, set string) (*Problem, RuleSet, error) {
	files, err := FindFiles(dir, set)
	if err != nil {
		return nil, RuleSet{}, err
	}
	p, err := Load(files, 0)
	return p, files.RuleSet(), err
}

// FindFiles finds a set's tables in dir, or its only one's if set is empty.
func FindFiles(dir, set string) (Files, error) {
	folder, err := ScanFolder(dir)
	if err == nil && set == "" {
		set, err = folder.DefaultSet(Files{})
	}
	if err != nil {
		return Files{}, err
	}
	return folder.Files(set, Files{})
}

// Paths lists the tables of every set.
func (f Folder) Paths() []string {
	var paths []string
	for _, t := range f.tables {
		paths = append(paths, t.path)
	}
	return paths
}

// Sets lists the names of the sets.
func (f Folder) Sets() []string {
	sets := map[string]bool{}
	for _, t := range f.tables {
		sets[t.set] = true
	}
	delete(sets, "")
	return slices.Sorted(maps.Keys(sets))
}

// DefaultSet is the set meant when none is named: the empty one if the
// tables without a set make a whole fleet, or else the only one.
func (f Folder) DefaultSet(given Files) (string, error) {
	sets, complete := f.Sets(), true
	for k, path := range given.fields()[:requiredTables] {
		complete = complete && (*path != "" || len(f.find(stems[k], "")) > 0)
	}
	switch {
	case complete || len(sets) == 0:
		return "", nil
	case len(sets) == 1:
		return sets[0], nil
	}
	return "", fmt.Errorf("%s holds the sets %s: choose with --set", f.dir, strings.Join(sets, ", "))
}

// Files adds a set's tables to those already given.
func (f Folder) Files(set string, given Files) (Files, error) {
	if sets := f.Sets(); set != "" && !slices.Contains(sets, set) {
		return given, fmt.Errorf("%s has no set %q; its sets are: %s", f.dir, set, cmp.Or(strings.Join(sets, ", "), "none"))
	}
	for k, path := range given.fields() {
		if *path != "" {
			continue
		}
		found := f.find(stems[k], set)
		if len(found) == 0 {
			found = f.find(stems[k], "")
		}
		switch {
		case len(found) == 1:
			*path = found[0]
		case len(found) > 1:
			return given, fmt.Errorf("%s are the same table: keep one", strings.Join(found, " and "))
		case k != labelsTable: // a policy that needs labels reports their absence itself
			if err := f.checkMissing(k, set); err != nil {
				return given, err
			}
		}
	}
	return given, nil
}

func (f Folder) find(stem, set string) []string {
	var paths []string
	for _, t := range f.tables {
		if t.stem == stem && t.set == set {
			paths = append(paths, t.path)
		}
	}
	return paths
}

// checkMissing lets an optional table be absent, unless it seems only to be
// misnamed: a plan made without it would break its rules.
func (f Folder) checkMissing(k int, set string) error {
	want := stems[k] + ".csv"
	if set != "" {
		want = stems[k] + "." + set + ".csv or " + want
	}
	similar := slices.Clone(f.others)
	for _, t := range f.tables {
		if set == "" {
			similar = append(similar, filepath.Base(t.path))
		}
	}
	for _, other := range similar {
		if strings.HasPrefix(strings.ToLower(other), stems[k]) {
			return fmt.Errorf("%s has %q but no %s: rename it, or move it away", f.dir, other, want)
		}
	}
	if k < requiredTables {
		return fmt.Errorf("%s has no %s: add it, or name the table with its flag", cmp.Or(f.dir, "the command"), want)
	}
	return nil
}
