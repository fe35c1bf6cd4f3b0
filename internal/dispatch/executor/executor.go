// Package executor runs the operator's program that carries out tasks, one at a time.
//
// The program prints the line "ready". Then, until its input ends, it reads a Request and prints a Reply, each a line of JSON.
package executor

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"place/internal/dispatch"
)

// Request is a task as an executor reads it.
type Request struct {
	ID          int    `json:"id"`
	Job         string `json:"job"`
	Task        int32  `json:"task"`
	User        string `json:"user"`
	Description string `json:"description"`
}

// Reply repeats the request's ID, so that a stray line is never taken for a task's result.
type Reply struct {
	ID     int     `json:"id"`
	Output *string `json:"output,omitempty"`
	Error  *string `json:"error,omitempty"`
}

const (
	greeting  = "ready"
	startTime = 30 * time.Second
	stopTime  = 2 * time.Second // from the end of its input until it is killed
	maxLine   = 1 << 20         // an output and an error fit, with every byte escaped
)

// ErrDied says that an executor ended of itself. Another may well run its task.
var ErrDied = errors.New("the executor ended")

// Process is a running executor. After any error it is good only for Stop.
type Process struct {
	cmd           *exec.Cmd
	input, output *os.File
	lines         chan []byte
	unread        error // why lines was closed
	exited        chan struct{}
	requests      int
}

// Start returns once the program is ready. No shell reads the command.
func Start(ctx context.Context, command []string) (*Process, error) {
	p := &Process{cmd: exec.Command(command[0], command[1:]...), lines: make(chan []byte), exited: make(chan struct{})}
	if err := p.start(); err != nil {
		return nil, fmt.Errorf("cannot start the executor: %w", err)
	}
	var err error
	select {
	case line := <-p.lines:
		if string(line) != greeting {
			err = fmt.Errorf("%w, before the line %q", p.Fault(line), greeting)
		}
	case <-time.After(startTime):
		err = fmt.Errorf("the executor has not printed the line %q in %v: print it first, and flush the output", greeting, startTime)
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		p.Kill()
		return nil, err
	}
	return p, nil
}

// start makes its own pipes: those of package exec take no deadline, and lose the last line when the program ends.
func (p *Process) start() error {
	stdin, input, errIn := os.Pipe()
	output, stdout, errOut := os.Pipe()
	defer stdin.Close()
	defer stdout.Close()
	p.input, p.output, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = input, output, stdin, stdout, os.Stderr
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C must not reach it, and its children must end with it
	dieWithParent(p.cmd.SysProcAttr)
	err := errors.Join(errIn, errOut)
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		input.Close()
		output.Close()
		return err
	}
	go p.read()
	go func() {
		_ = p.cmd.Wait() // Fault reads the state
		p.killGroup()
		_ = output.SetReadDeadline(time.Now().Add(stopTime)) // a child that left the group may hold the pipe
		close(p.exited)
	}()
	return nil
}

func (p *Process) read() {
	lines := bufio.NewScanner(p.output)
	lines.Buffer(nil, maxLine)
	lines.Split(func(data []byte, _ bool) (int, []byte, error) {
		return bufio.ScanLines(data, false) // an unterminated last line means that the program died, and is not a bad reply
	})
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			p.lines <- bytes.Clone(line)
		}
	}
	p.unread = lines.Err()
	close(p.lines)
}

// Unasked returns a channel that yields if the program ends or prints between tasks. Pass what it yields to Fault.
func (p *Process) Unasked() <-chan []byte { return p.lines }

// Fault is the error for a line that was not due, or for nil, which is the end of the output.
func (p *Process) Fault(line []byte) error {
	switch {
	case line != nil:
		return fmt.Errorf("the executor printed %#.80q (it may print only a line of JSON for each task, and logs belong on standard error)", line)
	case errors.Is(p.unread, bufio.ErrTooLong):
		return fmt.Errorf("the executor printed a line of over %d bytes: keep an output to %d", maxLine, dispatch.MaxText)
	}
	p.Stop()
	return fmt.Errorf("%w (%v)", ErrDied, p.cmd.ProcessState)
}

// Run carries out a task.
func (p *Process) Run(origin *dispatch.Origin, task *dispatch.Task, limit time.Duration) (dispatch.Result, error) {
	p.requests++
	deadline := time.Now().Add(limit)
	encoder := json.NewEncoder(p.input)
	encoder.SetEscapeHTML(false)
	// A write fails if the program has ended or hangs, and the wait for its reply tells which.
	_ = p.input.SetWriteDeadline(deadline)
	_ = encoder.Encode(Request{p.requests, origin.Name, task.Number, origin.User, task.Description})
	select {
	case line := <-p.lines:
		return p.parse(line)
	case <-time.After(time.Until(deadline)):
		return dispatch.Result{}, fmt.Errorf("the task took over %v, which is the worker's --task-timeout", limit)
	}
}

func (p *Process) parse(line []byte) (result dispatch.Result, err error) {
	if line == nil || line[0] != '{' || !json.Valid(line) {
		return result, p.Fault(line)
	}
	var reply Reply
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields() // a misspelt "error" must not pass for success
	err = decoder.Decode(&reply)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("its %s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	} else if err == nil && reply.ID != p.requests {
		err = fmt.Errorf("its id is %d, and the task's is %d", reply.ID, p.requests)
	}
	if err != nil {
		return result, fmt.Errorf("the executor's reply is bad (%.100s): give the task's id once, with output or error as text", strings.TrimPrefix(err.Error(), "json: "))
	}
	result = dispatch.Result{Output: *cmp.Or(reply.Output, new("")), Error: *cmp.Or(reply.Error, new(""))}
	switch err := result.Check(); {
	case err != nil:
		result = dispatch.Result{Error: err.Error()}
	case !utf8.Valid(line):
		result = dispatch.Result{Error: "the executor's reply is not UTF-8: encode the output as text"}
	case reply.Error != nil && result.Error == "" && reply.Output == nil: // many exceptions have no text
		result.Error = "the executor gave an empty error"
	}
	return result, nil
}

// Stop ends the program's input, and kills it if it then does not end.
func (p *Process) Stop() {
	p.input.Close()
	select {
	case <-p.exited:
	case <-time.After(stopTime):
	}
	p.Kill()
}

// Kill returns once the program has ended.
func (p *Process) Kill() {
	select {
	case <-p.exited:
	default:
		p.killGroup()
		_ = p.cmd.Process.Kill() // it may have left its group
		<-p.exited
	}
	p.input.Close()
	p.output.Close()
	for range p.lines { // this lets the reader end
	}
}

func (p *Process) killGroup() {
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // it fails if none is left
}
