//go:build !linux

package executor

import "syscall"

// Here a killed worker's executors only see their input end.
func dieWithParent(*syscall.SysProcAttr) {}
