package executor

import "syscall"

// dieWithParent keeps a killed worker's tasks from running on beside those of its successor.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
