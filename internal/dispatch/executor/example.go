package executor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// Example is an executor whose tasks are times to sleep, such as 100ms.
func Example(in io.Reader, out io.Writer) error {
	requests, replies := json.NewDecoder(in), json.NewEncoder(out)
	_, err := fmt.Fprintln(out, greeting)
	for err == nil {
		var request Request
		err = requests.Decode(&request)
		if err == nil {
			err = replies.Encode(sleep(request))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func sleep(request Request) Reply {
	length, err := time.ParseDuration(request.Description)
	if err != nil || length < 0 {
		return Reply{ID: request.ID, Error: new("the example executor only sleeps: give a time such as 100ms")}
	}
	// Go's own timers add up to a millisecond, which would pass for the dispatcher's delay.
	for end := time.Now().Add(length); time.Until(end) > 0; {
		left := unix.NsecToTimeval(int64(max(time.Until(end), 0)))
		_, _ = unix.Select(0, nil, nil, nil, &left) // a signal ends it early
	}
	return Reply{ID: request.ID, Output: new("slept " + length.String())}
}
