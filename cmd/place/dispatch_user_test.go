package main

import (
	"context"
	"crypto/tls"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"place/internal/dispatch/api"
)

// startBoth starts a worker, and a scheduler for it, in a new folder.
func startBoth(t *testing.T) (dir string, worker, scheduler server) {
	dir = folder{"gate": "", "events": ""}.write(t)
	worker = startServer(t, dir, "worker --slots 1 -- gated w")
	return dir, worker, startServer(t, dir, "scheduler --workers "+worker.address)
}

// underAnotherUID returns commands of a user who has no account, but a home with a copy of the program.
func underAnotherUID(t *testing.T) func(line string) *exec.Cmd {
	const uid = 54321
	home, err := os.MkdirTemp("/tmp", "stranger") // a test's own folder is closed to others
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(home)) })
	program, err := os.ReadFile(place(t, home).Path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(home, "place"), program, 0o700))
	for _, path := range []string{home, filepath.Join(home, "place")} {
		require.NoError(t, os.Chown(path, uid, uid))
	}
	return func(line string) *exec.Cmd {
		cmd := place(t, home, strings.Fields(line)...)
		cmd.Path, cmd.Env = filepath.Join(home, "place"), []string{"HOME=" + home, "PATH=" + home}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		return cmd
	}
}

// withAnotherHome is as near to another user as a test comes without root.
func withAnotherHome(t *testing.T) func(line string) *exec.Cmd {
	home := t.TempDir()
	return func(line string) *exec.Cmd {
		cmd := place(t, home, strings.Fields(line)...)
		cmd.Env = append(os.Environ(), "HOME="+home)
		return cmd
	}
}

func TestByDefaultOnlyTheSameUserIsServedOrTrusted(t *testing.T) {
	const refusal = "it has neither this user's certificate nor one from the authority"
	for name, commandsOf := range map[string]func(*testing.T) func(string) *exec.Cmd{"another uid": underAnotherUID, "another home": withAnotherHome} {
		t.Run(name, func(t *testing.T) {
			if name == "another uid" && os.Geteuid() != 0 {
				t.Skip("only root can start another user's process")
			}
			newHome(t)
			dir, worker, scheduler := startBoth(t)
			stranger := commandsOf(t)
			submit := func(to server) string {
				out, _ := stranger("dispatch submit 1ms --user root --wait 0s --schedulers " + to.address).CombinedOutput()
				return string(out)
			}
			serve := func(command, flags string) server {
				return serverOf(t, stranger("dispatch "+command+" --listen 127.0.0.1:0 "+flags))
			}

			assert.Contains(t, submit(scheduler), refusal)
			assert.Contains(t, submit(serve("scheduler", "--workers "+worker.address)), "no worker")
			assert.Empty(t, events(t, dir))

			// The stranger's servers work, and stand where this user's might be expected.
			otherWorker := serve("worker", "--slots 1 -- place dispatch executor")
			otherScheduler := serve("scheduler", "--workers "+otherWorker.address)
			assert.Contains(t, submit(otherScheduler), "1 done")
			const own = "dispatch submit 1ms --wait 0s --schedulers "
			assert.Contains(t, runIn(t, dir, own+otherScheduler.address).stderr, refusal)
			assert.Contains(t, runIn(t, dir, own+startServer(t, dir, "scheduler --workers "+otherWorker.address).address).stderr, "no worker")

			assert.Contains(t, runIn(t, dir, own+scheduler.address).stdout, "1 done")
		})
	}
}

// place's own client gives up when it does not trust the server, so only another program shows that the servers check.
func TestAProgramIsServedOnlyWithTheUsersCertificate(t *testing.T) {
	certificateOf := func(home string) []tls.Certificate {
		path := filepath.Join(home, ".place", "dispatch.pem")
		own, err := tls.LoadX509KeyPair(path, path)
		require.NoError(t, err)
		return []tls.Certificate{own}
	}
	home := newHome(t)
	dir, worker, scheduler := startBoth(t)
	call := func(with credentials.TransportCredentials) []codes.Code {
		ctx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		dial := func(s server) *grpc.ClientConn {
			conn, err := grpc.NewClient("passthrough:///"+s.address, grpc.WithTransportCredentials(with), grpc.WithNoProxy())
			require.NoError(t, err)
			t.Cleanup(func() { _ = conn.Close() })
			return conn
		}
		progress, submitted := api.NewSchedulerClient(dial(scheduler)).Submit(ctx, &api.Job{Tasks: []*api.Task{{Number: 1}}})
		for last := (&api.Progress{}); submitted == nil && last.GetReport() == nil; {
			last, submitted = progress.Recv()
		}
		news, attached := api.NewWorkerClient(dial(worker)).Attach(ctx)
		if attached == nil {
			_, attached = news.Recv()
		}
		return []codes.Code{status.Code(submitted), status.Code(attached)}
	}
	showing := func(own []tls.Certificate) credentials.TransportCredentials {
		return credentials.NewTLS(&tls.Config{InsecureSkipVerify: true, Certificates: own})
	}
	refused := []codes.Code{codes.Unavailable, codes.Unavailable}
	assert.Equal(t, refused, call(insecure.NewCredentials()))
	assert.Equal(t, refused, call(showing(nil)))
	otherHome := newHome(t)
	startBoth(t)
	assert.Equal(t, refused, call(showing(certificateOf(otherHome))))
	assert.Empty(t, events(t, dir))

	assert.Equal(t, []codes.Code{codes.OK, codes.OK}, call(showing(certificateOf(home))))
	const files = " --cert .place/dispatch.pem --key .place/dispatch.pem --ca .place/dispatch.pem"
	assert.Equal(t, 1, submitting(t, home, "a --schedulers "+scheduler.address+files)().Done)
}

func TestEveryLoopbackAddressNeedsNoFlags(t *testing.T) {
	newHome(t)
	for _, address := range []string{"localhost:0", "[::1]:0", "127.9.9.9:0"} {
		t.Run(address, func(t *testing.T) {
			probe, err := net.Listen("tcp", address)
			if err != nil {
				t.Skip("this machine lacks the address")
			}
			require.NoError(t, probe.Close())
			dir := folder{"gate": ""}.write(t)
			worker := startServer(t, dir, "worker --slots 1 --listen "+address+" -- gated w")
			scheduler := startServer(t, dir, "scheduler --listen "+address+" --workers "+worker.address)
			assert.Equal(t, 1, submitting(t, dir, "a --schedulers "+scheduler.address)().Done)
		})
	}
}
