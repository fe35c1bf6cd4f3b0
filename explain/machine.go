package explain

import (
	"cmp"
	"slices"

	"place/model"
	"place/score"
)

// Machine explains what the plan does with a machine.
type Machine struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	InUse  bool   `json:"in_use"` // at the end

	Price        model.Amount `json:"price"`
	CostBefore   float64      `json:"cost_before"` // of its instances at the start
	Cost         float64      `json:"cost"`
	OnlineExcess float64      `json:"online_excess"`
	JobExcess    float64      `json:"job_excess"`

	Peaks []Peak `json:"peaks"` // of the resources that it has
	// Tightest is the peak that is nearest its limit. It is nil if the machine is not in use.
	Tightest *Peak `json:"tightest,omitempty"`

	Instances []Journey `json:"instances"` // that end here
	Leaving   []Journey `json:"leaving"`
	Parking   []Journey `json:"parking"`
	Tasks     []Share   `json:"tasks"` // most CPU time first

	Emptying *Emptying `json:"emptying,omitempty"` // if it is in use
}

// Peak is the most that a machine uses of a resource, with the jobs.
type Peak struct {
	Resource string       `json:"resource"`
	Unit     model.Unit   `json:"unit,omitzero"`
	Capacity model.Amount `json:"capacity"`
	Limit    model.Amount `json:"limit"` // its ceiling, or else its capacity
	Peak     model.Amount `json:"peak"`
	Minute   *int         `json:"minute,omitempty"` // the first minute at the peak; nil if the load is constant
}

// Share is the part of a task that runs on one machine.
type Share struct {
	Task   string `json:"task"`
	Pieces int    `json:"pieces"`
	Start  int    `json:"start"`
	End    int    `json:"end"`

	work float64
}

// Machine gives a machine's contents, cost and peaks, and why the plan does not empty it.
func (e *Explainer) Machine(m model.MachineID) *Machine {
	day, machine := e.after.Day(m), &e.p.Machines[m]
	about := &Machine{
		ID: machine.Name, Price: machine.Price, Status: e.after.Eligible().Statuses[m].String(), InUse: e.after.InUse(m),
		CostBefore: e.before.Day(m).Cost.Total(), Cost: day.Cost.Total(), OnlineExcess: day.Cost.OnlineExcess, JobExcess: day.Cost.JobExcess,
		Peaks: e.peaks(m, day), Tasks: e.shares(m),
		Instances: e.journeys(func(i model.InstanceID) bool { return e.after.End(i) == m }),
		Leaving:   e.journeys(func(i model.InstanceID) bool { return e.after.End(i) != m && e.before.End(i) == m }),
		Parking: e.journeys(func(i model.InstanceID) bool {
			return e.after.End(i) != m && e.before.End(i) != m && slices.ContainsFunc(e.after.Route(i), func(move model.Move) bool { return move.To == m })
		}),
	}
	if about.InUse {
		fill := func(p Peak) float64 { return float64(p.Peak) / float64(max(p.Limit, 1)) }
		about.Tightest = new(slices.MaxFunc(about.Peaks, func(a, b Peak) int { return cmp.Compare(fill(a), fill(b)) }))
		about.Emptying = e.empty(m)
	}
	return about
}

func (e *Explainer) peaks(m model.MachineID, day *score.Day) (peaks []Peak) {
	for _, r := range e.resources {
		load := day.Load(r)
		peak := Peak{Resource: e.p.Dimensions[r].Name, Unit: e.p.Dimensions[r].Unit, Capacity: e.p.Machines[m].Capacity[r], Limit: e.p.Usable(m, r), Peak: slices.Max(load)}
		if slices.Min(load) < peak.Peak {
			peak.Minute = new(slices.Index(load, peak.Peak) * e.p.Minutes() / len(load))
		}
		if peak.Capacity > 0 {
			peaks = append(peaks, peak)
		}
	}
	return peaks
}

func (e *Explainer) shares(m model.MachineID) []Share {
	shares, index := []Share{}, map[model.TaskID]int{}
	for _, b := range e.after.Batches(m) {
		task := &e.p.Tasks[b.Task]
		if _, known := index[b.Task]; !known {
			index[b.Task], shares = len(shares), append(shares, Share{Task: task.Name, Start: b.Start})
		}
		s := &shares[index[b.Task]]
		s.Pieces, s.Start, s.End = s.Pieces+b.Count, min(s.Start, b.Start), max(s.End, b.Start+task.Minutes)
		s.work += task.Work(b.Count)
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.work, a.work) })
	return shares
}
