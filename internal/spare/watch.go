package spare

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// Watch follows a plan through the nightly runs that replace it. It is not safe for concurrent use.
type Watch struct {
	Files func() []string // Load is called when any of these has changed
	// Load may return a fleet together with an error that says its plan is stale. Its policy may be stale too, so the last valid plan is preferred.
	Load func() (*Fleet, error)

	stamp         string
	loaded, valid time.Time // when Load was last called, and when its result was last known to hold
	hasFleet      bool      // whether that result was adopted
	failure       error
}

const (
	// retry is the wait before a failed load is repeated although no file has changed, in case the disk was at fault.
	retry = 5 * time.Minute
	// gracePeriod is how long the last valid plan is used without a new one. Between each night's export and its solve, no plan fits the tables.
	gracePeriod = 26 * time.Hour
)

// Poll passes each newly loaded fleet to update. If adopt is false, that fleet may only lower what the last
// valid plan offers. usable says whether the last adopted fleet may be used, and can be true beside an error.
func (w *Watch) Poll(update func(f *Fleet, adopt bool)) (usable bool, err error) {
	expiry := w.valid.Add(gracePeriod)
	due := time.Since(w.loaded) > retry || w.loaded.Before(expiry) && time.Now().After(expiry)
	if stamp := stampOf(w.Files()); stamp != w.stamp || !w.hasFleet && due {
		fleet, err := w.Load()
		w.hasFleet = fleet != nil && !fleet.Unfit && (err == nil || time.Since(w.valid) >= gracePeriod)
		if fleet != nil {
			update(fleet, w.hasFleet)
		}
		w.stamp, w.loaded, w.failure = stamp, time.Now(), err
	}
	switch {
	case w.hasFleet:
		w.valid = time.Now()
		return true, w.failure
	case time.Since(w.valid) < gracePeriod:
		return true, fmt.Errorf("the last valid plan stands in: %w", w.failure)
	}
	return false, w.failure
}

func stampOf(paths []string) string {
	var stamp []string
	for _, path := range paths {
		stamp = append(stamp, path)
		if info, err := os.Stat(path); err == nil {
			stamp = append(stamp, fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode()))
		}
	}
	return strings.Join(stamp, "\n")
}
