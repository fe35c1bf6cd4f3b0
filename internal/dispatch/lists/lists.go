// Package lists reads the dispatcher's two files: a job's tasks, and a scheduler's workers.
package lists

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"place/internal/dispatch"
	"place/model"
)

// Workers reads an address from each line. A # starts a comment.
func Workers(path string, check func(address string) error) (addresses []string, err error) {
	err = eachLine(path, func(line string) error {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if line == "" {
			return nil
		}
		addresses = append(addresses, line)
		return check(line)
	})
	if err == nil && len(addresses) == 0 {
		err = &model.InputError{File: path, Cause: "it lists no workers: write an address on each line"}
	}
	return addresses, err
}

// Tasks reads an object of JSON from each line, and numbers the tasks from 1.
func Tasks(path string) (tasks []dispatch.Task, err error) {
	err = eachLine(path, func(line string) error {
		if len(tasks) == dispatch.MaxTasks {
			return fmt.Errorf("there are over %d tasks: split them into several jobs", dispatch.MaxTasks)
		}
		task, err := parseTask(line)
		task.Number = int32(len(tasks) + 1)
		tasks = append(tasks, task)
		return err
	})
	if err == nil && len(tasks) == 0 {
		err = &model.InputError{File: path, Cause: "it has no tasks: " + taskAdvice}
	}
	return tasks, err
}

const taskAdvice = `write each task on one line, such as {"description": "text", "workers": ["w1", "w2"], "labels": {"disk": "ssd"}}`

func parseTask(line string) (dispatch.Task, error) {
	var given struct {
		Description *string           `json:"description"`
		Workers     []string          `json:"workers"`
		Labels      map[string]string `json:"labels"`
	}
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.DisallowUnknownFields() // a misspelt constraint must not be dropped
	err := decoder.Decode(&given)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "a task"), mismatch.Value)
	}
	switch {
	case err != nil:
	case decoder.InputOffset() < int64(len(line)):
		err = errors.New("more follows the task")
	case given.Description == nil:
		err = errors.New("the description is missing")
	case given.Workers != nil && len(given.Workers) == 0:
		return dispatch.Task{}, errors.New("the list of workers is empty, so the task could run nowhere: name some, or leave it out to allow all")
	default:
		task := dispatch.Task{Description: *given.Description, Constraint: dispatch.Constraint{Workers: given.Workers, Labels: given.Labels}}
		return task, task.Check()
	}
	return dispatch.Task{}, fmt.Errorf("%s: %s", strings.TrimPrefix(err.Error(), "json: "), taskAdvice)
}

// eachLine calls read with each line that is not blank, trimmed.
func eachLine(path string, read func(line string) error) error {
	text, err := model.ReadText(path)
	if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(text.Bytes) {
		number++
		line = bytes.TrimSpace(line)
		if !utf8.Valid(line) {
			err = errors.New("it is not UTF-8: save the file in that encoding")
		} else if len(line) > 0 {
			err = read(string(line))
		}
		if err != nil {
			return &model.InputError{File: path, Line: number, Cause: err.Error()}
		}
	}
	return nil
}
