package executor

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/dispatch"
)

func shell(t *testing.T, script string, args ...string) *Process {
	p, err := Start(t.Context(), append([]string{"sh", "-c", script, "sh"}, args...))
	require.NoError(t, err)
	t.Cleanup(p.Kill)
	return p
}

func TestOnlyAProperReplyIsAResult(t *testing.T) {
	for _, c := range []struct {
		then, fault string
		result      dispatch.Result
	}{
		{then: `printf '\n{"id":1,"output":"é"}\r\n'`, result: dispatch.Result{Output: "é"}},
		{then: `echo '{"id":1,"error":"no"}'`, result: dispatch.Result{Error: "no"}},
		{then: `printf '{"id":1,"output":"\377"}\n'`, result: dispatch.Result{Error: "the executor's reply is not UTF-8: encode the output as text"}},
		{then: `printf '{"id":1,"output":"%070000d"}\n' 0`, result: dispatch.Result{Error: "the output has 70000 bytes: keep it to 65536"}},
		{then: `echo working`, fault: "printed `working`"},
		{then: `echo '{"id":2}'`, fault: "its id is 2, and the task's is 1"},
		{then: `echo '{"id":1,"err":"no"}'`, fault: `unknown field "err"`},
		{then: `echo '{"id":1,"output":4}'`, fault: "its output cannot be a JSON number"},
		{then: `echo '{"id":1,"error":""}'`, result: dispatch.Result{Error: "the executor gave an empty error"}},
		{then: `echo '{"id":1,"output":"","error":""}'`},
		{then: `printf '{"id":1,"%070000d":1}\n' 0`, fault: `(unknown field "` + strings.Repeat("0", 85) + ")"},
		{then: `echo '{"id":1}{"id":1}'`, fault: "only a line of JSON"},
		{then: `cat /dev/zero`, fault: "a line of over 1048576 bytes"},
		{then: `printf '{"id":1,"out'; kill -9 $$`, fault: "the executor ended (signal: killed)"},
		{then: `sleep 1000 & exit 3`, fault: "the executor ended (exit status 3)"},
	} {
		result, err := shell(t, "echo ready; read -r line; "+c.then).Run(&dispatch.Origin{}, &dispatch.Task{}, time.Minute)
		assert.Equal(t, c.result, result, c.then)
		if c.fault == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.fault)
		}
	}
}

func TestADescriptionStaysText(t *testing.T) {
	seen := filepath.Join(t.TempDir(), "seen")
	p := shell(t, `echo ready; head -n 1 > "$1"; echo '{"id":1}'`, seen)
	_, err := p.Run(&dispatch.Origin{Name: "j"}, &dispatch.Task{Number: 7, Description: "a\n\"$(b)\" <c>"}, time.Minute)
	require.NoError(t, err)
	line, err := os.ReadFile(seen)
	require.NoError(t, err)
	assert.JSONEq(t, `{"id":1,"job":"j","task":7,"user":"","description":"a\n\"$(b)\" <c>"}`, string(line))
}

func TestAHungExecutorIsKilledWithItsChildren(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	p := shell(t, `sleep 1000 > "$1" & echo ready; wait`, pipe)
	held, err := os.Open(pipe)
	require.NoError(t, err)
	defer held.Close()
	_, err = p.Run(&dispatch.Origin{}, &dispatch.Task{Description: strings.Repeat("\n", dispatch.MaxText)}, time.Millisecond)
	assert.ErrorContains(t, err, "--task-timeout")
	p.Kill()
	_, err = held.Read(make([]byte, 1))
	assert.ErrorIs(t, err, io.EOF)
}

func TestTheExampleSleeps(t *testing.T) {
	var out strings.Builder
	require.NoError(t, Example(strings.NewReader(`{"id":1,"description":"1us"}`+"\n"+`{"id":2,"description":"ls"}`), &out))
	assert.Regexp(t, `^ready\n{"id":1,"output":"slept 1µs"}\n{"id":2,"error":".+"}\n$`, out.String())
}
