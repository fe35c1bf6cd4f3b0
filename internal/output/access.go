package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	ownerOnly  fs.FileMode = 0o600
	groupRead  fs.FileMode = 0o040
	groupBits  fs.FileMode = 0o070
	othersRead fs.FileMode = 0o004

	unchanged = -1 // as an owner or group for chown
)

// Access is who may use a file. The zero value leaves that to the umask.
type Access struct {
	fixed   permissions
	sources []string
}

// Public is for a file that holds nothing private, and that a service of another user must read.
var Public = Access{fixed: permissions{0o644, unchanged, unchanged, true}}

// DerivedFrom is for a file that reveals what the sources hold. If any is private, only their owner may read it, and their group if that may read them all.
func DerivedFrom(sources []string) Access { return Access{sources: sources} }

type permissions struct {
	mode         fs.FileMode
	owner, group int
	set          bool
}

func permissionsOf(info fs.FileInfo) permissions {
	stat := info.Sys().(*syscall.Stat_t)
	mode := info.Mode().Perm()
	if info.IsDir() { // the right to enter is what lets one read the files
		mode = (mode & 0o111) << 2
	}
	return permissions{mode, int(stat.Uid), int(stat.Gid), true}
}

func (a permissions) isPrivate() bool { return a.set && a.mode&othersRead == 0 }

// forNewFile is the permissions of a file that is created in a folder.
func (a Access) forNewFile(folder string) permissions {
	derived := a.fixed
	for _, source := range privateAmong(a.sources, Absolute(folder)) {
		if !derived.set {
			derived = permissions{ownerOnly | groupRead, source.owner, source.group, true}
		}
		if source.owner != derived.owner { // or a run as root would lock out the nightly run's user
			derived.owner = ownerOf(folder)
		}
		if source.group != derived.group || source.mode&groupRead == 0 {
			derived.mode, derived.group = ownerOnly, unchanged
		}
	}
	return derived
}

// privateAmong has the permissions of each source, and each folder above one, that is closed to
// others. A folder that also holds the output is left out, since it protects the output too.
func privateAmong(sources []string, outputFolder string) (private []permissions) {
	for _, source := range sources {
		if info, err := os.Stat(source); err != nil || !info.Mode().IsRegular() { // a pipe's mode says nothing of its data
			continue
		}
		for path := Absolute(source); path != filepath.Dir(path) && !strings.HasPrefix(outputFolder+"/", path+"/"); path = filepath.Dir(path) {
			if info, err := os.Stat(path); err == nil && permissionsOf(info).isPrivate() {
				private = append(private, permissionsOf(info))
			}
		}
	}
	return private
}

func ownerOf(path string) int {
	info, err := os.Stat(path)
	if err != nil {
		return unchanged
	}
	return permissionsOf(info).owner
}

// replacing is for a file that takes the place of another. That one's permissions stand,
// since an operator may have chosen them, unless they would show private data to everyone.
func (a permissions) replacing(old fs.FileInfo) permissions {
	kept := permissionsOf(old)
	if a.isPrivate() && !kept.isPrivate() {
		kept.mode, kept.group = a.mode, a.group
	}
	return kept
}

// grant sets the file's owner, group and mode as far as this user may: only root can change the owner, and only a member the group.
func (a permissions) grant(file *os.File) error {
	if file.Chown(a.owner, a.group) != nil && file.Chown(unchanged, a.group) != nil {
		a.mode &^= groupBits &^ (a.mode << 3) // another group gets no more than everyone
	}
	return file.Chmod(a.mode)
}

// CheckOwner refuses to take a file from its owner, as replacing it would for anyone but root.
func CheckOwner(path string) error {
	if owner, user := ownerOf(path), os.Geteuid(); owner != unchanged && owner != user && user != 0 {
		return fmt.Errorf("%s belongs to another user, who would lose it: run this as that user or as root, or name another file", path)
	}
	return nil
}
