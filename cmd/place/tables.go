package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"place/internal/output"
	"place/model"
)

// tableFiles are a data set's files in a folder, which is made if it is missing. Unless forced, they replace none that differs.
func tableFiles(dir string, tables model.Tables, force bool, inputs []string) (files []output.File, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, output.CannotWrite(dir, err)
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		path := filepath.Join(dir, name)
		if err := output.Check(path, inputs); err != nil {
			return nil, err
		}
		if !force && holdsOther(path, tables[name]) {
			return nil, fmt.Errorf("%s holds another table: choose another folder, or replace it with --force", path)
		}
		files = append(files, output.File{Path: path, Data: tables[name]})
	}
	return files, nil
}
