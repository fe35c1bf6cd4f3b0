// Package service is the router as an HTTP service. It polls the clusters in the
// background, and answers from memory. Replicas share nothing.
package service

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"place/internal/router"
	"place/internal/router/yarn"
)

// Source takes a cluster's snapshots. Poll may return a partial snapshot together with an error that says what is missing.
type Source interface {
	Poll(context.Context) (*router.Snapshot, error)
}

// Service is one replica.
type Service struct {
	config   *Config
	router   *router.Router
	clusters []*cluster
	metrics  *metrics
	log      *slog.Logger

	started            time.Time
	canRoute, stopping atomic.Bool
}

// New makes the sources of YARN clusters itself, and asks ofPlan for the others.
func New(config *Config, ofPlan func(ClusterConfig) Source, log *slog.Logger) *Service {
	s := &Service{config: config, log: log, started: time.Now(), router: router.New(len(config.Clusters), router.Ages{Max: config.MaxAge.Duration, Poll: config.Poll.Duration})}
	for _, name := range slices.Sorted(maps.Keys(config.Clusters)) {
		own := config.Clusters[name]
		c := &cluster{name: name, address: own.Address}
		if len(own.YARN) > 0 {
			c.source = yarn.New(own.YARN, config.Timeout.Duration, own.MemoryOnly)
		} else {
			c.source = ofPlan(own)
		}
		c.state.Store(&state{})
		s.clusters = append(s.clusters, c)
	}
	s.metrics = newMetrics(s)
	return s
}

// Requests are small and are answered from memory, so these limits affect only clients that hang.
const (
	requestTimeout = 5 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 12 << 10 // net/http allows 4 to 8 KiB more
)

// Serve runs until ctx ends. It then reports itself unready but keeps serving for the drain time, finishes the requests in
// progress, and returns.
func (s *Service) Serve(ctx context.Context, listener net.Listener, drain time.Duration) error {
	polling, stopPolling := context.WithCancel(context.WithoutCancel(ctx))
	defer stopPolling()
	for k := range s.clusters {
		go s.poll(polling, k)
	}
	server := &http.Server{
		Handler: s.handler(), ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	s.log.Info("listening", "address", listener.Addr().String(), "policy", s.config.Policy, "clusters", len(s.clusters))
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.stopping.Store(true)
	server.SetKeepAlivesEnabled(drain == 0) // so that clients move to other replicas during the drain
	s.log.Info("stopping", "drain", drain)
	time.Sleep(drain)
	late, cancel := context.WithTimeout(polling, 2*requestTimeout)
	defer cancel()
	if err := server.Shutdown(late); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
