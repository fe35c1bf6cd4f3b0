package output

import (
	"cmp"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"place/model"
)

// File is what to write to a path. It is packed if the name ends in .gz.
type File struct {
	Path string
	Data []byte
}

// Write leaves of each file either the old one or all of the new one. It replaces none before all have room on the disk.
func Write(access Access, files ...File) error {
	pending := make([]*renameio.PendingFile, len(files))
	for k, f := range files {
		removeAbandoned(Resolve(f.Path))
		temp, err := begin(f.Path, access)
		if err != nil {
			return CannotWrite(f.Path, err)
		}
		defer temp.Cleanup() //nolint:errcheck // the write's own error is the one to report
		if err := cmp.Or(f.writeTo(temp), temp.Sync()); err != nil {
			return CannotWrite(f.Path, err)
		}
		pending[k] = temp
	}
	for k, temp := range pending {
		if err := temp.CloseAtomicallyReplace(); err != nil {
			return CannotWrite(files[k].Path, err)
		}
	}
	return nil
}

// begin makes the temporary file that will take a path's place.
func begin(path string, access Access) (*renameio.PendingFile, error) {
	if Stream(path) != nil {
		return nil, errStream
	}
	path, err := resolve(path)
	if err != nil {
		return nil, err
	}
	granted := access.forNewFile(filepath.Dir(path))
	if old, err := os.Stat(path); err == nil {
		granted = granted.replacing(old)
	}
	mode := os.FileMode(0o666)
	if granted.set {
		mode = ownerOnly // until it has the right group
	}
	temp, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(mode))
	if err != nil {
		return nil, err
	}
	_ = unix.Flock(int(temp.Fd()), unix.LOCK_EX) // where there are no locks, removeAbandoned removes nothing
	if granted.set {
		if err := granted.grant(temp.File); err != nil {
			return nil, cmp.Or(err, temp.Cleanup())
		}
	}
	return temp, nil
}

func (f File) writeTo(w io.Writer) error {
	if !model.Packed(f.Path) {
		_, err := w.Write(f.Data)
		return err
	}
	packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // fails only on a bad level
	_, err := packer.Write(f.Data)
	return cmp.Or(err, packer.Close())
}

// tempNumber is the random int64 that ends the name of a temporary file. It has more digits than a date and time.
var tempNumber = regexp.MustCompile(`^\d{15,19}$`)

// removeAbandoned removes the temporary files for a path that killed runs have left. A live run holds a lock on its own.
// Failure here must not cost the write, so none is reported.
func removeAbandoned(path string) {
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		number, found := strings.CutPrefix(entry.Name(), prefix)
		if !found || !tempNumber.MatchString(number) || !entry.Type().IsRegular() {
			continue
		}
		if temp, err := os.Open(filepath.Join(dir, entry.Name())); err == nil {
			if unix.Flock(int(temp.Fd()), unix.LOCK_SH|unix.LOCK_NB) == nil {
				_ = os.Remove(temp.Name())
			}
			temp.Close()
		}
	}
}

// Overwrite writes into the blocks that a file already has. It is not atomic, but a short file needs no room on the disk for it.
func (f File) Overwrite() error {
	file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(f.Data)
	return cmp.Or(err, file.Truncate(int64(len(f.Data))), file.Close())
}
