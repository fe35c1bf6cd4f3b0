package output

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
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
	mode         fs.FileMode
	owner, group int
	set          bool
}

// Public is for a file that holds nothing private, and that a service of another user must read.
var Public = Access{0o644, unchanged, unchanged, true}

func accessOf(info fs.FileInfo) Access {
	stat := info.Sys().(*syscall.Stat_t)
	return Access{info.Mode().Perm(), int(stat.Uid), int(stat.Gid), true}
}

func (a Access) isPrivate() bool { return a.set && a.mode&othersRead == 0 }

// DerivedFrom is for a file that tells what these hold. If some are private, it is their owner's, and for their group only if that may read them all.
func DerivedFrom(sources []string) (derived Access) {
	for _, path := range sources {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || !accessOf(info).isPrivate() { // a pipe's mode says nothing of its data
			continue
		}
		source := accessOf(info)
		if !derived.set {
			derived = Access{ownerOnly | groupRead, source.owner, source.group, true}
		}
		if source.owner != derived.owner {
			derived.owner = unchanged
		}
		if source.group != derived.group || source.mode&groupRead == 0 {
			derived.mode, derived.group = ownerOnly, unchanged
		}
	}
	return derived
}

// replacing is the access for a file that takes the place of another. That one's stands,
// since an operator may have chosen it, unless it would show private data to everyone.
func (a Access) replacing(old fs.FileInfo) Access {
	kept := accessOf(old)
	if a.isPrivate() && !kept.isPrivate() {
		kept.mode, kept.group = a.mode, a.group
	}
	return kept
}

// grant gives the file away as far as this user may: only root can change the owner, and only a member the group.
func (a Access) grant(file *os.File) error {
	if file.Chown(a.owner, a.group) != nil && file.Chown(unchanged, a.group) != nil {
		a.mode &^= groupBits &^ (a.mode << 3) // another group gets no more than everyone
	}
	return file.Chmod(a.mode)
}

// CheckOwner refuses to take a file from its owner, as replacing it would if this user may not write to it.
func CheckOwner(path string) error {
	if info, err := os.Stat(path); err == nil && accessOf(info).owner != os.Geteuid() && unix.Access(path, unix.W_OK) != nil {
		return fmt.Errorf("%s belongs to another user, who could no longer write it: run this as that user, or name another file", path)
	}
	return nil
}
