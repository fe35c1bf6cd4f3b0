// Package yarntest is a mock ResourceManager on loopback, with the replies that Hadoop's manual describes.
package yarntest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
)

// Cluster is what a manager reports. It has a core for each GB, and uses both alike.
type Cluster struct {
	TotalGB, AvailableGB, PendingGB int64
	Queues                          []Queue
}

// Queue has percentages of the cluster.
type Queue struct {
	Name                  string
	Guaranteed, Max, Used float64
	Stopped               bool
	Children              []Queue
}

// Manager serves until it is closed.
type Manager struct {
	*httptest.Server

	mu       sync.Mutex
	cluster  Cluster
	fault    http.HandlerFunc
	requests int
}

// Start starts a mock manager that reports c.
func Start(c Cluster) *Manager {
	m := &Manager{cluster: c}
	m.Server = httptest.NewServer(http.HandlerFunc(m.serve))
	return m
}

// Close also ends the requests that hang.
func (m *Manager) Close() {
	m.Fail(Drop) // or a request that comes between the next two calls would hang, and Close with it
	m.CloseClientConnections()
	m.Server.Close()
}

// Report replaces the cluster.
func (m *Manager) Report(c Cluster) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cluster = c
}

// Fail makes fault handle every request. A nil fault restores normal replies.
func (m *Manager) Fail(fault http.HandlerFunc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fault = fault
}

// Requests is how many requests the manager has received.
func (m *Manager) Requests() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *Manager) serve(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	handler, fault := m.cluster.ServeHTTP, m.fault
	m.requests++
	m.mu.Unlock()
	if fault != nil {
		handler = fault
	}
	handler(w, r)
}

type object = map[string]any

func (c Cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var reply object
	switch r.URL.Path {
	case "/ws/v1/cluster/metrics":
		metrics := object{"appsRunning": 3, "activeNodes": 10}
		for name, gb := range map[string]int64{"total": c.TotalGB, "available": c.AvailableGB, "allocated": c.TotalGB - c.AvailableGB, "reserved": 0, "pending": c.PendingGB} {
			metrics[name+"MB"], metrics[name+"VirtualCores"] = 1024*gb, gb
		}
		reply = object{"clusterMetrics": metrics}
	case "/ws/v1/cluster/scheduler":
		queues := c.Queues
		if queues == nil {
			queues = []Queue{{Name: "default", Guaranteed: 100, Max: 100, Used: 100 - 100*float64(c.AvailableGB)/float64(max(1, c.TotalGB))}}
		}
		root := Queue{Guaranteed: 100, Max: 100, Children: queues}
		reply = object{"scheduler": object{"schedulerInfo": object{
			"type": "capacityScheduler", "queueName": "root", "capacity": 100, "maxCapacity": 100, "queues": c.below(root),
		}}}
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // the poller may have given up
}

func (c Cluster) below(parent Queue) object {
	var list []object
	for _, q := range parent.Children {
		usedGB := int64(q.Used * float64(c.TotalGB) / 100)
		entry := object{
			"queueName": q.Name, "state": map[bool]string{false: "RUNNING", true: "STOPPED"}[q.Stopped],
			"absoluteCapacity": q.Guaranteed, "absoluteMaxCapacity": q.Max, "absoluteUsedCapacity": q.Used,
			"capacity": 100 * q.Guaranteed / parent.Guaranteed, "maxCapacity": 100 * q.Max / parent.Max, "usedCapacity": 100 * q.Used / q.Guaranteed,
			"resourcesUsed": object{"memory": 1024 * usedGB, "vCores": usedGB},
		}
		if q.Children == nil {
			entry["type"] = "capacitySchedulerLeafQueueInfo"
		} else {
			entry["queues"] = c.below(q)
		}
		list = append(list, entry)
	}
	return object{"queue": list}
}

// Drop closes the connection without a reply.
func Drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// Hang never replies.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Reply gives a fixed answer.
func Reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprintln(w, body)
	}
}

// StandbyFor redirects to the active manager.
func StandbyFor(active string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", active+r.URL.Path)
		Reply(http.StatusTemporaryRedirect, "a standby")(w, r)
	}
}
