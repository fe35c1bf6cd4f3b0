package policy

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"place/model"
)

// Part marks one part of a split fleet, and holds its shares of the limits on apps. They name exact ids, not patterns.
// They are lists, because the time to read a TOML table grows with the square of its keys.
type Part struct {
	Number int    `toml:"number" json:"number"` // from 0
	Of     int    `toml:"of"     json:"of"`
	Fleet  string `toml:"fleet"  json:"fleet"` // a digest of what was split

	MaxPerRound []RoundShare  `toml:"max-per-round,omitempty,inline,multiline" json:"max-per-round,omitempty"`
	Spread      []SpreadShare `toml:"spread,omitempty,inline,multiline"        json:"spread,omitempty"`
}

// Group names the apps that a limit counts together.
type Group struct {
	App  string   `toml:"app" json:"app"`
	With []string `toml:"with,omitempty" json:"with,omitempty"`
}

// GroupOf names some of a problem's apps.
func GroupOf(p *model.Problem, apps []model.AppID) Group {
	g := Group{App: p.Apps[apps[0]].Name}
	for _, app := range apps[1:] {
		g.With = append(g.With, p.Apps[app].Name)
	}
	return g
}

func (g *Group) among(apps *names) (ids []model.AppID) {
	for _, name := range append([]string{g.App}, g.With...) {
		if id, known := apps.index[name]; known {
			ids = append(ids, model.AppID(id))
		}
	}
	return ids
}

// RoundShare is how many of a group's instances a part may move in each round.
type RoundShare struct {
	Group
	Rounds []int `toml:"rounds" json:"rounds"`
}

// SpreadShare is a part's share of one group's spread.
type SpreadShare struct {
	Group
	Label string `toml:"label" json:"label"`
	// The Whole limit on each value is divided evenly among the parts that hold the group, of which this is number Holder.
	Whole   int `toml:"whole"   json:"whole"`
	Holder  int `toml:"holder"  json:"holder"`
	Holders int `toml:"holders" json:"holders"`
	// For these Values, the part has these Places instead.
	Values []string `toml:"values,omitempty" json:"values,omitempty"`
	Places []int    `toml:"places,omitempty" json:"places,omitempty"`
}

// Dealt is the part's even share of a value's places.
func (s *SpreadShare) Dealt(value string) int { return s.evenShare(checksum(s.App), checksum(value)) }

func checksum(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

// evenShare divides Whole among the Holders. Which of them get the remainder depends only on the checksums of the app and
// the value, so all parts agree and the shares add up to Whole.
func (s *SpreadShare) evenShare(app, value uint32) int {
	offset := int(((app + value) * 0x9e3779b1) >> 8)
	return (s.Whole + (offset+s.Holder)%s.Holders) / s.Holders
}

func (p *Part) String() string {
	text := fmt.Sprintf("part-%d, one of %d", p.Number, p.Of)
	if len(p.MaxPerRound)+len(p.Spread) > 0 {
		text += ", with its shares of the limits on apps"
	}
	return text
}

func (p *Part) isValid() bool {
	negative := func(n int) bool { return n < 0 }
	return p.Number >= 0 && p.Number < p.Of &&
		!slices.ContainsFunc(p.MaxPerRound, func(s RoundShare) bool { return len(s.Rounds) == 0 || slices.ContainsFunc(s.Rounds, negative) }) &&
		!slices.ContainsFunc(p.Spread, func(s SpreadShare) bool {
			return s.Whole < 0 || s.Holder < 0 || s.Holder >= s.Holders || len(s.Values) != len(s.Places) || slices.ContainsFunc(s.Places, negative)
		})
}

// compilePart adds a part's shares to the limits.
func (c *compiler) compilePart(part *Part) error {
	if !part.isValid() {
		return errors.New("the policy's [part] is not as place split writes it: split the fleet again")
	}
	c.origin = model.Origin{Key: "part.max-per-round"}
	for _, share := range part.MaxPerRound {
		c.limit(model.CountLimit{Counts: model.Restarts, Apps: share.among(c.appNames), Most: slices.Max(share.Rounds), Share: byRound(share.Rounds)})
	}
	c.origin = model.Origin{Key: "part.spread"}
	labels := map[string]*sharedLabel{}
	for k := range part.Spread {
		share := &part.Spread[k]
		if labels[share.Label] == nil {
			label, err := c.label(share.Label)
			if err != nil {
				return err
			}
			labels[share.Label] = newSharedLabel(label)
		}
		label := labels[share.Label]
		c.limit(model.CountLimit{Counts: model.Residents, Apps: share.among(c.appNames), Label: label.Label, Most: share.Whole, Share: label.share(share)})
	}
	return nil
}

// byRound is the Share of a limit on Restarts that allows most[k] in round k+1, and the largest of them in any other round.
func byRound(most []int) func(cell int) int {
	return func(round int) int {
		if round < 0 || round >= len(most) {
			return slices.Max(most)
		}
		return most[round]
	}
}

// sharedLabel is a label with what all apps' shares of it need.
type sharedLabel struct {
	*model.Label
	index     map[string]int
	checksums []uint32 // by value
}

func newSharedLabel(label *model.Label) *sharedLabel {
	l := &sharedLabel{Label: label, index: map[string]int{}}
	for value, name := range label.Values {
		l.index[name], l.checksums = value, append(l.checksums, checksum(name))
	}
	return l
}

func (l *sharedLabel) share(share *SpreadShare) func(value int) int {
	seed, listed := checksum(share.App), make(map[int]int, len(share.Values))
	for k, name := range share.Values {
		if value, known := l.index[name]; known {
			listed[value] = share.Places[k]
		}
	}
	return func(value int) int {
		if places, found := listed[value]; found {
			return places
		}
		return share.evenShare(seed, l.checksums[value])
	}
}
