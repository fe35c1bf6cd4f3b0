// Package fromplan takes snapshots of a cluster from its data set and its plan.
package fromplan

import (
	"context"
	"time"

	"place/internal/router"
	"place/internal/spare"
	"place/model"
)

// Source is one cluster. It is not safe for concurrent use.
type Source struct {
	Plan   *spare.Watch
	Unit   router.Resources // what 1 in tables without units is to the router
	Unseen router.Unseen

	offer spare.Offer[router.Pool]
}

// Poll gives what the plan leaves free in this minute of the local day.
func (s *Source) Poll(context.Context) (*router.Snapshot, error) {
	usable, err := s.Plan.Poll(s.update)
	if !usable {
		return nil, err
	}
	now := time.Now()
	return &router.Snapshot{Pool: s.offer.At(now, lesser), Taken: now, Unseen: &s.Unseen}, err
}

func lesser(adopted, latest router.Pool) router.Pool {
	for r, free := range latest.Available {
		adopted.Available[r] = min(adopted.Available[r], free)
	}
	return adopted
}

func (s *Source) update(f *spare.Fleet, adopt bool) {
	day, unit := make([]router.Pool, f.Minutes()), s.Unit
	if f.Dimensions[model.Memory].Unit == model.Bytes {
		unit[router.Memory] = 1e6 / (1 << 20) // the tables' megabyte in YARN's, which is 2²⁰ bytes
	}
	for _, m := range f.MachineIDs() {
		total, free := f.Day(m)
		for minute := range day {
			add(&day[minute].Total, unit, total)
			add(&day[minute].Available, unit, free[minute])
		}
	}
	s.offer.Update(day, adopt)
}

func add(sum *router.Resources, unit router.Resources, room spare.Room) {
	sum[router.Cores] += unit[router.Cores] * room[model.CPU].Float()
	sum[router.Memory] += unit[router.Memory] * room[model.Memory].Float()
}
