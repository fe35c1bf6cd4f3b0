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
	mostOwn []int32  // by app: the most instances of it on one machine
	links   [][]link // by app, sorted by the other app
}

// filter is a Bloom filter, one cache line long, of the apps that have a rule with some app.
type filter [8]uint64

func (f *filter) add(app model.AppID)          { f[app>>6&7] |= 1 << (app & 63) }
func (f *filter) mayHave(app model.AppID) bool { return f[app>>6&7]>>(app&63)&1 != 0 }

// link is the most instances of an app, and of another, on a machine that holds both.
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

// conflicting is the stages in which one more instance of app, beside these stays, would break a rule that involves it.
func (c *conflicts) conflicting(stays []stay, app model.AppID) Stages {
	var conflicting Stages
	filter, ownCounted := &c.filters[app], false
	// Cache the last count: a machine may hold thousands of instances of one app.
	counted, crowded := model.AppID(-1), Stages(0)
	for _, s := range stays {
		other := s.app()
		if !filter.mayHave(other) || other == app && ownCounted {
			continue
		}
		if other == app {
			conflicting |= atLeast(stays, app, c.mostOwn[app])
			ownCounted = true
		} else if rule, ok := c.link(app, other); ok && min(rule.mostOwn, rule.mostOther) == 0 {
			conflicting |= s.held()
		} else if ok {
			if other != counted {
				counted, crowded = other, atLeast(stays, app, rule.mostOwn)
				conflicting |= atLeast(stays, other, min(rule.mostOther, unlimited-1)+1)
			}
			conflicting |= s.held() & crowded
		}
	}
	return conflicting
}

// atLeast is the stages in which the stays include n or more instances of app.
func atLeast(stays []stay, app model.AppID, n int32) Stages {
	if int(n) > len(stays) {
		return 0
	}
	var copies [stageBits]int32
	var reached Stages
	for _, s := range stays {
		if s.app() != app {
			continue
		}
		for stage := range copies {
			copies[stage] += int32(s.held() >> stage & 1)
			if copies[stage] >= n {
				reached |= 1 << stage
			}
		}
	}
	return reached
}

func (c *conflicts) hasRules(app model.AppID) bool {
	return len(c.links[app]) > 0 || c.mostOwn[app] != unlimited
}
