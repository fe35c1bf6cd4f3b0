package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// ErrLocked says that another process has the lock.
var ErrLocked = errors.New("another run holds the lock")

// LockPath is the lock file of an output.
func LockPath(path string) string { return Resolve(path) + ".lock" }

// Lock locks an output, or fails at once. The lock's file stays, because removing it would race with the next run.
func Lock(path string) (io.Closer, error) {
	// NFS locks only a file that is open for writing.
	lock, err := tryLock(path, os.O_CREATE|os.O_RDWR)
	if errors.Is(err, fs.ErrPermission) { // another user has made the file; a local file system locks a read-only one too
		if readOnly, again := tryLock(path, os.O_RDONLY); again == nil || errors.Is(again, ErrLocked) {
			return readOnly, again
		}
	}
	return lock, err
}

func tryLock(path string, flag int) (io.Closer, error) {
	lock := flock.New(LockPath(path), flock.SetFlag(flag), flock.SetPermissions(0o666))
	switch held, err := lock.TryLock(); {
	case err != nil:
		return nil, CannotWrite(lock.Path(), err)
	case !held:
		return nil, fmt.Errorf("%w %s: wait for it to end, or write to another file", ErrLocked, lock.Path())
	}
	return lock, nil
}
