package output

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"place/model"
)

// TableFiles returns the files that put a data set into a folder, and creates the folder.
// Unless force is set, it fails if one of them would replace a different table.
func TableFiles(dir string, tables model.Tables, force bool, inputs []string) (files []File, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, CannotWrite(dir, err)
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		path := filepath.Join(dir, name)
		if err := Check(path, inputs); err != nil {
			return nil, err
		}
		if !force && HoldsOther(path, tables[name]) {
			return nil, fmt.Errorf("%s holds another table: choose another folder, or replace it with --force", path)
		}
		files = append(files, File{Path: path, Data: tables[name]})
	}
	return files, nil
}

// HoldsOther reports whether writing this text would replace a different one.
func HoldsOther(path string, text []byte) bool {
	old, err := os.ReadFile(path)
	return !os.IsNotExist(err) && !bytes.Equal(old, text)
}
