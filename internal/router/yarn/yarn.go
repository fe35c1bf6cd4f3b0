// Package yarn takes snapshots of a Hadoop YARN cluster, through its ResourceManagers' REST API.
package yarn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"place/internal/router"
)

// Source is one cluster. It is not safe for concurrent use.
type Source struct {
	managers   []string
	memoryOnly bool
	client     *http.Client

	active     int            // the manager that answered last
	queues     *router.Queues // from the last reply that had any
	calculator calculator     // from the last reply that showed it
}

// New takes the URLs of all the cluster's ResourceManagers, and the time that each has for a reply.
// memoryOnly is for a cluster that does not schedule by cores.
func New(managers []string, timeout time.Duration, memoryOnly bool) *Source {
	return &Source{managers: managers, memoryOnly: memoryOnly, queues: &router.Queues{}, client: &http.Client{
		Timeout: timeout,
		// With no proxy and no redirects, only the listed addresses are ever contacted.
		Transport:     &http.Transport{MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Poll finds the active manager. If only its queues cannot be read, it
// returns the error with a snapshot, which has the last queues that could.
func (s *Source) Poll(ctx context.Context) (*router.Snapshot, error) {
	var failures []error
	for range s.managers {
		snapshot, err := s.pollActive(ctx)
		if snapshot != nil {
			return snapshot, err
		}
		failures, s.active = append(failures, err), (s.active+1)%len(s.managers)
	}
	return nil, errors.Join(failures...)
}

func (s *Source) pollActive(ctx context.Context) (*router.Snapshot, error) {
	var metrics metricsReply
	taken := time.Now()
	if err := s.read(ctx, "metrics", &metrics); err != nil {
		return nil, err
	}
	var scheduler schedulerReply
	var top queueList
	queuesTaken := time.Now()
	err := s.read(ctx, "scheduler", &scheduler)
	if err == nil {
		top = scheduler.Scheduler.SchedulerInfo.Queues
	}
	pool := metrics.pool(top.pending())
	s.calculator = cmp.Or(top.calculatorByUse(pool.Total), top.calculatorByAMLimits(pool.Total), s.calculator)
	if s.memoryOnly || s.calculator == byMemory || metrics.overcommitsCores() {
		pool.Total[router.Cores], pool.Available[router.Cores], pool.Pending[router.Cores] = 0, 0, 0
	}
	if top.present {
		s.queues = router.NewQueues(queuesTaken, top.leaves(nil, pool.Total))
	}
	return &router.Snapshot{Pool: pool, Taken: taken, Address: s.managers[s.active], Queues: s.queues}, err
}

func (s *Source) url(resource string) string {
	return strings.TrimSuffix(s.managers[s.active], "/") + "/ws/v1/cluster/" + resource
}

func (s *Source) read(ctx context.Context, resource string, reply interface{ check() error }) error {
	err := s.get(ctx, resource, reply)
	if err == nil {
		err = reply.check()
	}
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // it repeats the URL
	}
	return fmt.Errorf("%s: %w", s.url(resource), err)
}

func (s *Source) get(ctx context.Context, resource string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url(resource), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // it has been read
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusTemporaryRedirect:
		return standby(response.Header.Get("Location"))
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("it answers with status %d: let this address be read without a login", response.StatusCode)
	default:
		return fmt.Errorf("it answers with status %d", response.StatusCode)
	}
	return decode(response.Body, reply)
}

func standby(location string) error {
	active, err := url.Parse(location)
	if err != nil || active.Host == "" {
		return errors.New("it is a standby, and knows of no active ResourceManager")
	}
	return fmt.Errorf("it is a standby for %.200q, which is polled only if it is listed", active.Host)
}
