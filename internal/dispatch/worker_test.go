package dispatch

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

type outbox []Message

func (o *outbox) Send(_ LinkID, m Message)    { *o = append(*o, m) }
func (o *outbox) Start(int32, *Origin, *Task) {}

func TestAFullQueueKeepsRoomForOthers(t *testing.T) {
	var sent outbox
	w := NewWorker(WorkerOptions{Queue: 16}, &sent)
	w.Resize(0, 1)
	flood := func(c Class) (taken int) {
		sent = nil
		for range 100 {
			w.Receive(0, 1, Message{Kind: Reserve, Origin: &Origin{Class: c}, Count: 2})
		}
		for _, m := range sent {
			if m.Full {
				taken--
			}
		}
		return taken + 100
	}
	var taken []int
	for user := range 6 {
		taken = append(taken, flood(Class{User: fmt.Sprint(user)}))
	}
	assert.Equal(t, []int{8, 4, 2, 1, 1, 0, 8}, append(taken, flood(Class{Priority: 1})))
}

func TestARenewedReservationKeepsItsPlace(t *testing.T) {
	for renew, next := range map[bool]JobID{true: 1, false: 2} {
		var sent outbox
		w := NewWorker(WorkerOptions{}, &sent)
		w.Resize(0, 1)
		for job := range JobID(2) {
			w.Receive(0, 1, Message{Kind: Reserve, Job: 1 + job, Origin: &Origin{}, Count: 1})
		}
		w.Receive(0, 1, Message{Kind: Launch, Job: 1, Task: &Task{}, Renew: renew})
		w.Finish(0, 0, &Result{})
		assert.Equal(t, Message{Kind: Ask, Job: next}, sent[2])
	}
}

func TestSharesHoldForUsersWithOneReservationEach(t *testing.T) {
	var sent outbox
	w := NewWorker(WorkerOptions{Shares: map[string]float64{"1": 3}}, &sent)
	w.Resize(0, 1)
	for job := range JobID(2) {
		w.Receive(0, 1, Message{Kind: Reserve, Job: job, Origin: &Origin{Class: Class{User: fmt.Sprint(int(job))}}, Count: 1})
	}
	served := make([]float64, 2)
	for now := range time.Duration(400) {
		ask := sent[len(sent)-1]
		served[ask.Job]++
		w.Receive(now, 1, Message{Kind: Launch, Job: ask.Job, Task: &Task{}, Renew: true})
		w.Finish(now+1, 0, &Result{})
	}
	assert.InDeltaSlice(t, []float64{100, 300}, served, 1)
}
