package dispatch

import "slices"

// ticket is a group's probes or reservations at one worker. It is open while some are left.
type ticket struct {
	group  *group
	worker WorkerID
	left   int32
}

// tickets are numbered, and the numbers are never used again, so a late answer finds nothing.
type tickets struct {
	list  []ticket
	first int32 // the number of list[0]
}

func (ts *tickets) issue(g *group, w WorkerID, count int32) (number int32) {
	g.outstanding += count
	ts.list = append(ts.list, ticket{g, w, count})
	return ts.first + int32(len(ts.list)) - 1
}

// ticket is nil unless it is open at that worker.
func (ts *tickets) ticket(number int32, at WorkerID) *ticket {
	if k := int(number) - int(ts.first); k >= 0 && k < len(ts.list) && ts.list[k].worker == at && ts.list[k].left > 0 {
		return &ts.list[k]
	}
	return nil
}

func (t *ticket) use(count int32) {
	t.group.outstanding -= count
	t.left -= count
	if t.left == 0 {
		t.group = nil // the list may keep the ticket for long
	}
}

func (ts *tickets) holds(w WorkerID) bool {
	return slices.ContainsFunc(ts.list, func(t ticket) bool { return t.worker == w && t.left > 0 })
}

func (ts *tickets) openAt(w WorkerID) (open []*ticket) {
	for k := range ts.list {
		if t := &ts.list[k]; t.worker == w && t.left > 0 {
			open = append(open, t)
		}
	}
	return open
}

// dropClosed removes the closed tickets at the front, so that the list does not grow while a job is retried.
func (ts *tickets) dropClosed() {
	for len(ts.list) > 0 && ts.list[0].left == 0 {
		ts.list, ts.first = ts.list[1:], ts.first+1
	}
}
