// Package output replaces files atomically. It follows links, keeps owners, and makes
// a file readable by no more users than the inputs that it was derived from.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

// descriptorFolder holds a name for each file that a process has open. /dev/stdout leads there.
var descriptorFolder = regexp.MustCompile(`^/(dev|proc/\d+(/task/\d+)?)/fd$`)

var errStream = errors.New("it is an open stream, and replacing it would erase what that holds: name a file to write")

// Resolve follows links to the file that a path stands for, which need not exist yet. Renaming onto a link would replace the link.
func Resolve(path string) string {
	target, _ := resolve(path) // Check and Write report the error
	return target
}

func resolve(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	target := path
	for range mostLinks {
		dir, name := filepath.Split(target)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return target, err
		}
		if descriptorFolder.MatchString(dir) {
			return path, errStream
		}
		target = filepath.Join(dir, name)
		next, notALink := os.Readlink(target)
		if notALink != nil {
			return target, nil //nolint:nilerr // this is the end of the chain
		}
		target = next
		if !filepath.IsAbs(next) {
			target = dir + string(filepath.Separator) + next // Join would drop a link that .. follows
		}
	}
	return path, syscall.ELOOP
}

// Absolute is one name for a file, however its path is spelt.
func Absolute(path string) string {
	path, _ = filepath.Abs(Resolve(path)) // it fails only without a working directory, and so does writing
	return Resolve(path)                  // the working directory's name may have links too
}

// SameFile reports whether both paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Stream is standard output or standard error if the path leads to where that goes, and nil otherwise.
func Stream(path string) *os.File {
	target, err := os.Stat(path)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, streamErr := stream.Stat(); err == nil && streamErr == nil && os.SameFile(target, info) {
			return stream
		}
	}
	return nil
}

// Check finds out, before the work starts, whether its result can be saved without replacing one of the inputs.
func Check(path string, inputs []string) error {
	if target, err := os.Stat(path); err == nil {
		if !target.Mode().IsRegular() {
			return fmt.Errorf("%s is not a plain file: name a file to write", path)
		}
		for _, input := range inputs {
			if SameFile(input, path) {
				return fmt.Errorf("writing %s would overwrite the input %s: name another file", path, input)
			}
		}
	}
	probe, err := begin(path, Access{})
	if err != nil {
		return CannotWrite(path, err)
	}
	return probe.Cleanup()
}

// IsDiskFull reports whether an error comes from a full disk or quota, rather than from a bad path.
func IsDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// CannotWrite words an error about a file.
func CannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is the temporary file's
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
