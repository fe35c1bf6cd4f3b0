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

// RoundShare is how many of an app's instances a part may move in each round.
type RoundShare struct {
	App    string `toml:"app"    json:"app"`
	Rounds []int  `toml:"rounds" json:"rounds"`
}

// SpreadShare is a part's share of one app's spread.
type SpreadShare struct {
	App   string `toml:"app"   json:"app"`
	Label string `toml:"label" json:"label"`
	// The Whole limit on each value is divided evenly among the parts that hold the app, of which this is number Holder.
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

// limitPart adds a part's shares to the apps' own limits.
func (a *applier) limitPart(part *Part, apps *names) error {
	if !part.isValid() {
		return errors.New("the policy's [part] is not as place split writes it: split the fleet again")
	}
	for _, share := range part.MaxPerRound {
		if id, known := apps.index[share.App]; known {
			a.p.Apps[id].ShareRounds(share.Rounds)
		}
	}
	t, labels := &appTable{applier: a, key: "part", used: map[*model.Label]bool{}}, map[string]*sharedLabel{}
	for k := range part.Spread {
		share := &part.Spread[k]
		if labels[share.Label] == nil {
			label := t.label("spread", share.Label)
			if label == nil {
				return t.err
			}
			labels[share.Label] = newSharedLabel(label)
		}
		if id, known := apps.index[share.App]; known {
			a.p.Apps[id].Spreads = append(a.p.Apps[id].Spreads, labels[share.Label].spread(share))
		}
	}
	return nil
}

// sharedLabel is a label with what all apps' shares of it need.
type sharedLabel struct {
	*model.Label
	index     map[string]int32
	checksums []uint32 // by value
}

func newSharedLabel(label *model.Label) *sharedLabel {
	l := &sharedLabel{Label: label, index: map[string]int32{}}
	for value, name := range label.Values {
		l.index[name], l.checksums = int32(value), append(l.checksums, checksum(name))
	}
	return l
}

func (l *sharedLabel) spread(share *SpreadShare) model.Spread {
	seed, listed := checksum(share.App), make(map[int32]int, len(share.Values))
	for k, name := range share.Values {
		if value, known := l.index[name]; known {
			listed[value] = share.Places[k]
		}
	}
	return model.Spread{Label: l.Label, Most: share.Whole, Share: func(value int32) int {
		if places, found := listed[value]; found {
			return places
		}
		return share.evenShare(seed, l.checksums[value])
	}}
}
