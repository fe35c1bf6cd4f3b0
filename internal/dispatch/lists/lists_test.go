package lists

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/dispatch"
)

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "f")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestReadsTasksAsWindowsSavesThem(t *testing.T) {
	tasks, err := Tasks(saved(t, "\ufeff"+`{"description": ""}`+"\r\n\r\n"+` {"description": "é", "workers": ["a"], "labels": {"k": "v"}}`))
	require.NoError(t, err)
	assert.Equal(t, []dispatch.Task{
		{Number: 1}, {Number: 2, Description: "é", Constraint: dispatch.Constraint{Workers: []string{"a"}, Labels: map[string]string{"k": "v"}}},
	}, tasks)
}

func TestABadTaskNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                                               "f: it has no tasks",
		"\n100ms":                                          "f:2: a task cannot be a JSON number",
		`{"description": "a", "worker": "w"}`:              `f:1: unknown field "worker"`,
		`{"description": "a", "workers": "w"}`:             "workers cannot be a JSON string",
		`{"description": "a", "workers": []}`:              "could run nowhere",
		`{"description": "a"} {"description": "b"}`:        "more follows",
		`{"workers": ["w"]}`:                               "description is missing",
		"{\"description\": \"\xe9\"}":                      "not UTF-8",
		strings.Repeat("{\"description\":\"\"}\n", 10_001): "f:10001: there are over 10000",
	} {
		_, err := Tasks(saved(t, text))
		assert.ErrorContains(t, err, want)
	}
}

func TestReadsWorkers(t *testing.T) {
	path := saved(t, "# rack 1\r\na:1 # old\r\n\r\n b:2")
	workers, err := Workers(path, func(string) error { return nil })
	require.NoError(t, err)
	assert.Equal(t, []string{"a:1", "b:2"}, workers)
	_, err = Workers(path, errors.New)
	assert.ErrorContains(t, err, "f:2: a:1")
}

func FuzzTasks(f *testing.F) {
	f.Add(`{"description": "a", "workers": ["w"], "labels": {"k": "v"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if tasks, err := Tasks(saved(t, text)); err == nil {
			require.NoError(t, (&dispatch.Job{Tasks: tasks}).Check())
		}
	})
}
