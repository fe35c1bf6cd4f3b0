package main

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
)

// startServer starts a server and returns its address, once it has logged that address and count lines that contain marker.
func startServer(server *exec.Cmd, marker string, count int) (address string, err error) {
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", err
	}
	lines, listening := bufio.NewScanner(log), regexp.MustCompile(`address=(\S+)`)
	for last := ""; count > 0 || address == ""; last = lines.Text() {
		if !lines.Scan() {
			return "", fmt.Errorf("the server ended before it was ready: %s", last)
		}
		if strings.Contains(lines.Text(), marker) {
			count--
		}
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			address = match[1]
		}
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
	return address, nil
}
