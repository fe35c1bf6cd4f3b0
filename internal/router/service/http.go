package service

import (
	_ "embed" // for the API's description
	"encoding/json"
	"errors"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

//go:embed openapi.yaml
var openAPI []byte

func (s *Service) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /v1/route", s.metrics.observe(s.route))
	mux.HandleFunc("HEAD /v1/route", func(w http.ResponseWriter, _ *http.Request) { // a monitor's probe must not count as a job
		w.Header().Set("Allow", http.MethodGet)
		w.WriteHeader(http.StatusMethodNotAllowed)
	})
	mux.HandleFunc("GET /v1/clusters", s.listClusters)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, health{"ok"}) })
	mux.HandleFunc("GET /readyz", s.ready)
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(openAPI) // a client that has gone is no fault of the service's
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store") // a cached answer would send every job to one cluster
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if r.ContentLength != 0 && r.Method == http.MethodGet {
			w.Header().Set("Connection", "close")
			refuse(w, http.StatusRequestEntityTooLarge, errors.New("a request has no body: put the job's figures in the query"))
			return
		}
		mux.ServeHTTP(w, r)
	})
}

type health struct {
	Status string `json:"status"`
}

// ready reports ready even when every snapshot is stale: an old answer lets jobs run, and no answer would not.
func (s *Service) ready(w http.ResponseWriter, _ *http.Request) {
	switch {
	case s.stopping.Load():
		refuse(w, http.StatusServiceUnavailable, errors.New("this replica is stopping"))
	case !s.canRoute.Load():
		refuse(w, http.StatusServiceUnavailable, errors.New("no cluster has given a snapshot that the policy can use; see /v1/clusters"))
	case s.isStarting():
		refuse(w, http.StatusServiceUnavailable, errors.New("some clusters' first polls have not ended"))
	default:
		reply(w, http.StatusOK, health{"ok"})
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}

func refuse(w http.ResponseWriter, status int, err error) {
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	reply(w, status, map[string]string{"error": err.Error()})
}
