package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"place/model"
)

// checkOutput finds out, before the work starts, whether its result can be saved.
func checkOutput(path string, inputs []string) error {
	if target, err := os.Stat(path); err == nil {
		if !target.Mode().IsRegular() {
			return fmt.Errorf("-o %s is not a plain file: name a file to write", path)
		}
		for _, input := range inputs {
			if source, err := os.Stat(input); err == nil && os.SameFile(source, target) {
				return fmt.Errorf("-o %s would overwrite the input %s: name another file", path, input)
			}
		}
	}
	path = followLinks(path)
	probe, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return cannotWrite(path, err)
	}
	return probe.Cleanup()
}

// writeFile leaves either the old file or all of the new one.
func writeFile(path string, data []byte) error {
	if model.Packed(path) {
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // fails only on a bad level
		_, err := packer.Write(data)
		if err := errors.Join(err, packer.Close()); err != nil {
			return err
		}
		data = packed.Bytes()
	}
	path = followLinks(path)
	if err := renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// followLinks keeps a link a link: renaming onto it would replace it.
func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is the temporary file's
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
