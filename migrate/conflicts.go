package migrate

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

// conflicts holds the interference rules as each app sees them.
type conflicts struct {
	filters []filter
	mostOwn []int32  // of each app on one machine
	links   [][]link // by app, sorted by the other app
}

// filter is one cache line that rules out most apps as having no rule with its own.
type filter [8]uint64

func (f *filter) add(app model.AppID)          { f[app>>6&7] |= 1 << (app & 63) }
func (f *filter) mayHave(app model.AppID) bool { return f[app>>6&7]>>(app&63)&1 != 0 }

// link limits two apps on a machine that holds both.
type link struct {
	other              model.AppID
	mostOwn, mostOther int32
}

const unlimited = math.MaxInt32

func newConflicts(p *model.Problem) *conflicts {
	c := &conflicts{
		filters: make([]filter, len(p.Apps)),
		mostOwn: slices.Repeat([]int32{unlimited}, len(p.Apps)),
		links:   make([][]link, len(p.Apps)),
	}
	for _, rule := range p.Rules {
		most := int32(rule.Allowed())
		if rule.A == rule.B {
			c.mostOwn[rule.A] = most
		} else {
			c.links[rule.A] = append(c.links[rule.A], link{rule.B, unlimited, most})
			c.links[rule.B] = append(c.links[rule.B], link{rule.A, most, unlimited})
		}
	}
	for app, links := range c.links {
		slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.other, b.other) })
		merged := links[:0]
		for _, next := range links {
			if last := len(merged) - 1; last >= 0 && merged[last].other == next.other { // A,B and B,A
				merged[last] = link{next.other, min(next.mostOwn, merged[last].mostOwn), min(next.mostOther, merged[last].mostOther)}
			} else {
				merged = append(merged, next)
			}
			c.filters[app].add(next.other)
		}
		c.links[app] = merged
		c.filters[app].add(model.AppID(app))
	}
	return c
}

func (c *conflicts) link(app, other model.AppID) (link, bool) {
	links := c.links[app]
	for len(links) > 1 {
		if half := len(links) / 2; links[half].other <= other {
			links = links[half:]
		} else {
			links = links[:half]
		}
	}
	if len(links) == 0 || links[0].other != other {
		return link{}, false
	}
	return links[0], true
}

// barred is when one more instance of app, beside these stays, would break a rule that involves it.
func (c *conflicts) barred(stays []stay, app model.AppID) stages {
	var barred stages
	filter, ownCounted := &c.filters[app], false
	// A machine may hold thousands of one app, which must not each be counted anew.
	counted, crowded := model.AppID(-1), stages(0)
	for _, s := range stays {
		other := s.app()
		if !filter.mayHave(other) || other == app && ownCounted {
			continue
		}
		if other == app {
			barred |= atLeast(stays, app, c.mostOwn[app])
			ownCounted = true
		} else if rule, ok := c.link(app, other); ok && min(rule.mostOwn, rule.mostOther) == 0 {
			barred |= s.held()
		} else if ok {
			if other != counted {
				counted, crowded = other, atLeast(stays, app, rule.mostOwn)
				barred |= atLeast(stays, other, min(rule.mostOther, unlimited-1)+1)
			}
			barred |= s.held() & crowded
		}
	}
	return barred
}

// atLeast is when the stays include n or more of app.
func atLeast(stays []stay, app model.AppID, n int32) stages {
	if int(n) > len(stays) {
		return 0
	}
	var copies [stageBits]int32
	var reached stages
	for _, s := range stays {
		if s.app() != app {
			continue
		}
		for stage := range copies {
			if copies[stage] += int32(s.held() >> stage & 1); copies[stage] >= n {
				reached |= 1 << stage
			}
		}
	}
	return reached
}
