package main

import (
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	appFile      = "app_resources.csv"
	machineFile  = "machine_resources.csv"
	instanceFile = "instance_deploy.csv"
	ruleFile     = "app_interference.csv"
	jobFile      = "job_info.csv"
	labelFile    = "machine_labels.csv"
	planFile     = "plan.csv"
	targetFile   = "target.csv"
)

// folder is the text of files, by name.
type folder map[string]string

// cleanFleet has every kind of input, with ids in several scripts.
var cleanFleet = folder{
	appFile:       "web,15.5|20|2.25,8|8|8,60,0,0,0\nдб,4|4|4.5,16|16|16,100,0,0,0\n",
	machineFile:   "m1,32,64.5,1440,0,0,0\n机器2,92,288,2457,0,0,0\n",
	instanceFile:  "i1,web,m1\nمثيل,дб,\ni3,web,机器2\n",
	ruleFile:      "web,web,1\nweb,дб,0\n",
	jobFile:       "7-2,1,0.25,3,10,7-1,7-3\n7-1,0.5,0.25,13,12,\n7-3,1,1,1,1,\n",
	labelFile:     "machine,rack\nm1,east\n机器2,west\n",
	planFile:      "1,i1,机器2\n2,مثيل,m1\n7-1,m1,0,13\n7-3,m1,2,1\n7-2,机器2,20,3\n",
	targetFile:    "i1,web,机器2\nمثيل,дб,m1\ni3,web,机器2\n",
	"policy.toml": "[apps.web]\nrequire.rack = \"west\"\n",
}

// with replaces a file, or its unpacked twin.
func (f folder) with(name, text string) folder {
	changed := maps.Clone(f)
	delete(changed, strings.TrimSuffix(name, ".gz"))
	changed[name] = text
	return changed
}

func (f folder) write(t *testing.T) (dir string) {
	dir = t.TempDir()
	for name, text := range f {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

// readerOf is a command line that reads a file.
func readerOf(name string) string {
	switch strings.TrimSuffix(name, ".gz") {
	case planFile:
		return "score . " + name
	case targetFile:
		return "migrate . " + name + " --steps 0 --threads 1 -o out.csv"
	}
	return "check ."
}

type outcome struct {
	code           int
	stdout, stderr string
}

func runIn(t *testing.T, dir, line string) outcome {
	var stdout, stderr strings.Builder
	cmd := place(t, dir, strings.Fields(line)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		require.NoError(t, err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	require.NoError(t, err)
	_, err = w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}
