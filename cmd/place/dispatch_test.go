package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/dispatch"
	"place/internal/dispatch/executor"
)

// event is a line of the log that all gated executors share.
type event struct {
	Worker  string
	Process int
	Task    int32
	User    string
	Ended   bool
}

// gatedExecutor holds each task until the file "gate" exists, so that a test can act in mid-job. The task "crash" kills it.
func gatedExecutor() {
	log, _ := os.OpenFile("events", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Println("ready")
	var r executor.Request
	for requests := json.NewDecoder(os.Stdin); requests.Decode(&r) == nil && r.Description != "crash"; {
		e := event{os.Args[1], os.Getpid(), r.Task, r.User, false}
		_ = json.NewEncoder(log).Encode(e)
		for _, err := os.Stat("gate"); err != nil; _, err = os.Stat("gate") {
			time.Sleep(5 * time.Millisecond)
			if !exists("events") { // the test is over
				return
			}
		}
		e.Ended = true
		_ = json.NewEncoder(log).Encode(e)
		_ = json.NewEncoder(os.Stdout).Encode(executor.Reply{ID: r.ID, Output: &r.Description})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// newHome gives the commands that follow a home of their own, and so a certificate of their own.
func newHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	return home
}

type server struct {
	*exec.Cmd
	address string
	await   func(text string) string
}

func startServer(t *testing.T, dir, line string) server {
	command, flags, _ := strings.Cut(line, " ")
	return serverOf(t, place(t, dir, strings.Fields("dispatch "+command+" --listen 127.0.0.1:0 "+flags)...))
}

func serverOf(t *testing.T, cmd *exec.Cmd) server {
	await := start(t, cmd)
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	return server{cmd, awaitAddress(await), await}
}

func addresses(servers ...server) string {
	var all []string
	for _, s := range servers {
		all = append(all, s.address)
	}
	return strings.Join(all, ",")
}

func events(t require.TestingT, dir string) (all []event) {
	text, err := os.ReadFile(filepath.Join(dir, "events"))
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if strings.HasSuffix(line, "\n") { // else it is being written
			var e event
			require.NoError(t, json.Unmarshal([]byte(line), &e))
			all = append(all, e)
		}
	}
	return all
}

func awaitEvents(t *testing.T, dir string, count int) []event {
	require.EventuallyWithT(t, func(t *assert.CollectT) { assert.GreaterOrEqual(t, len(events(t, dir)), count) }, time.Minute, 5*time.Millisecond)
	return events(t, dir)
}

func openGate(t *testing.T, dir string) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, "gate"), nil, 0o600))
}

// submitting starts a job, and returns a wait for its result.
func submitting(t *testing.T, dir, flags string) func() (result jobResult) {
	var out strings.Builder
	cmd := place(t, dir, strings.Fields("dispatch submit --json --wait 1m "+flags)...)
	cmd.Stdout = &out
	require.NoError(t, cmd.Start())
	return func() (result jobResult) {
		assert.NoError(t, cmd.Wait(), out.String())
		require.NoError(t, json.Unmarshal([]byte(out.String()), &result))
		return result
	}
}

// The job needs a label that w3 lacks, and each task names three workers. So any one worker may die.
func TestEveryTaskCompletesWhateverDies(t *testing.T) {
	newHome(t)
	const tasks, slots = 40, 2
	allowed := func(task int32) []string {
		return []string{fmt.Sprint("w", task%3), fmt.Sprint("w", (task+1)%3), "w3"}
	}
	var job strings.Builder
	for task := range int32(tasks) {
		require.NoError(t, json.NewEncoder(&job).Encode(map[string]any{"description": fmt.Sprint(task + 1), "workers": allowed(task + 1)}))
	}
	all := []string{"executor", "worker", "scheduler"}
	for _, c := range []struct {
		method  dispatch.Method
		signal  syscall.Signal
		victims []string
	}{
		{dispatch.Sticky, syscall.SIGKILL, all[:1]}, {dispatch.Sticky, syscall.SIGKILL, all[1:2]}, {dispatch.Sticky, syscall.SIGKILL, all[2:]},
		{dispatch.Sticky, syscall.SIGKILL, all}, {dispatch.LateBinding, syscall.SIGKILL, all}, {dispatch.Batch, syscall.SIGKILL, all},
		{dispatch.Sticky, syscall.SIGSTOP, all[1:]}, {dispatch.Sticky, syscall.SIGTERM, all[1:]},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			dir := folder{"job.jsonl": job.String(), "events": ""}.write(t)
			var workers, schedulers []server
			for k, disk := range []string{"ssd", "ssd", "ssd", "hdd"} {
				workers = append(workers, startServer(t, dir, fmt.Sprintf("worker --slots %d --name w%d --label disk=%s -- gated w%[2]d", slots, k, disk)))
			}
			for range 2 {
				schedulers = append(schedulers, startServer(t, dir, fmt.Sprintf("scheduler --method %v --workers %s", c.method, addresses(workers...))))
			}
			wait := submitting(t, dir, "--tasks job.jsonl --label disk=ssd --schedulers "+addresses(schedulers...))
			held := awaitEvents(t, dir, 3*slots)
			onW1 := held[slices.IndexFunc(held, func(e event) bool { return e.Worker == "w1" })]
			for _, victim := range c.victims {
				require.NoError(t, syscall.Kill(map[string]int{"executor": onW1.Process, "worker": workers[0].Process.Pid, "scheduler": schedulers[0].Process.Pid}[victim], c.signal))
			}
			openGate(t, dir)
			result := wait()

			require.Equal(t, tasks, result.Done)
			for _, task := range result.Tasks {
				assert.Equal(t, fmt.Sprint(task.Task), task.Output)
			}
			running, starts := map[string]int{}, 0
			for _, e := range events(t, dir) {
				assert.Contains(t, allowed(e.Task)[:2], e.Worker)
				if e.Ended {
					running[e.Worker]--
					continue
				}
				starts++
				if e != onW1 || c.victims[0] != "executor" {
					running[e.Worker]++
				}
				assert.LessOrEqual(t, running[e.Worker], slots)
			}
			assert.Equal(t, c.signal == syscall.SIGTERM, starts == tasks, "%d starts: a task runs again only after a death", starts)
			if c.signal == syscall.SIGTERM {
				assert.NoError(t, errors.Join(workers[0].Wait(), schedulers[0].Wait()))
			}
		})
	}
}

func TestATaskThatKillsExecutorsFailsAlone(t *testing.T) {
	newHome(t)
	dir := folder{"gate": ""}.write(t)
	scheduler := startServer(t, dir, "scheduler --workers "+startServer(t, dir, "worker --slots 2 --name w -- gated w").address)
	got := runIn(t, dir, "dispatch submit a crash \x1b[2J --schedulers "+scheduler.address)
	assert.Equal(t, 1, got.code)
	assert.Contains(t, got.stdout, `task 1 done on "w": "a"
task 2 failed on "w": "given up after 5 attempts: its executor died"
task 3 done on "w": "\x1b[2J"
2 done, 1 failed and 0 unfinished`)
}

func TestASchedulerOutlivesKilledClients(t *testing.T) {
	newHome(t)
	dir := folder{"events": "", "job.jsonl": strings.Repeat(`{"description":""}`+"\n", 2000)}.write(t)
	openGate(t, dir)
	flags := " --schedulers " + startServer(t, dir, "scheduler --backlog 9999 --workers "+startServer(t, dir, "worker --slots 4 -- gated w").address).address
	for range 15 {
		client := place(t, dir, strings.Fields("dispatch submit --tasks job.jsonl"+flags)...)
		before := len(events(t, dir))
		require.NoError(t, client.Start())
		awaitEvents(t, dir, before+50)
		_, _ = client.Process.Kill(), client.Wait() // it may have finished
	}
	assert.Equal(t, 1, submitting(t, dir, "a"+flags)().Done)
}

func TestOverloadIsRefusedButNotHighPriority(t *testing.T) {
	newHome(t)
	dir := folder{"events": ""}.write(t)
	worker := startServer(t, dir, "worker --slots 1 -- gated w")
	flags := " --schedulers " + startServer(t, dir, "scheduler --backlog 3 --workers "+worker.address).address
	low := submitting(t, dir, "a b c --user u"+flags)
	awaitEvents(t, dir, 1)
	refused := runIn(t, dir, "dispatch submit d --user u"+flags)
	assert.Equal(t, 1, refused.code)
	assert.Contains(t, refused.stderr, `overloaded: "u" has 3 unfinished tasks`)
	assert.Contains(t, runIn(t, dir, "dispatch submit e --user u --priority 1 --timeout 1s"+flags).stderr, "it took over 1s")
	openGate(t, dir)
	assert.Equal(t, 3, low().Done)
}

func TestAWorkerFollowsItsPlan(t *testing.T) {
	newHome(t)
	dir := folder{appFile: "web,13.5,8,0,0,0,0\n", machineFile: "m1,32,64,0,0,0,0\nm2,8,64,0,0,0,0\n", instanceFile: "i1,web,m1\n", "gate": ""}.write(t)
	require.Zero(t, runIn(t, dir, "solve . --steps 1000 -o plan.csv").code)
	worker := startServer(t, dir, "worker --fleet . --plan plan.csv --machine m2 --slot-cpu 1.5 -- gated w")
	flags := " --schedulers " + startServer(t, dir, "scheduler --workers "+worker.address).address
	assert.Equal(t, 1, submitting(t, dir, "a --on m2"+flags)().Done)
	for _, step := range [][2]string{{"--drain m2", "count=0"}, {"", "count=2"}} {
		require.Zero(t, runIn(t, dir, "solve . --steps 1000 -o plan.csv "+step[0]).code)
		worker.await(step[1])
	}
	assert.Equal(t, 1, submitting(t, dir, "a"+flags)().Done)

	assert.Contains(t, runIn(t, dir, "dispatch simulate . plan.csv --minute 3 --tasks 1 --jobs 9 --in-use").stdout, "1 worker with 2 slots")
	assert.Regexp(t, "^2 workers with 6 slots.*\n4 of the slots are on 1 machine that the plan empties", runIn(t, dir, "dispatch simulate . plan.csv --minute 3 --tasks 1 --jobs 9").stdout)
}
