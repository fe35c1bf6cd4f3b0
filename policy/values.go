package policy

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"place/internal/tomlfile"
	"place/model"
)

// Each of these types reads the same text from a file, a flag or JSON.

const hundred = 100 * model.One

// number is an amount or a percentage.
type number struct {
	amount  model.Amount
	percent bool
}

func parseNumber(text []byte) (number, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	amount, err := model.ParseAmount(strings.ReplaceAll(strings.TrimSpace(digits), "_", "")) // TOML may write 10_000
	return number{amount, percent}, err
}

func (n number) String() string {
	if n.percent {
		return n.amount.String() + "%"
	}
	return n.amount.String()
}

// MarshalText writes what UnmarshalText reads.
func (n number) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// Count is a whole number, or a percentage of some total.
type Count struct{ number }

// Exactly is a Count of n.
func Exactly(n int) Count { return Count{number{amount: model.Amount(n) * model.One}} }

// UnmarshalText reads 3000 or 5%.
func (c *Count) UnmarshalText(text []byte) (err error) {
	const mostPercent = 1000 * model.One
	c.number, err = parseNumber(text)
	switch {
	case err != nil || !c.percent && c.amount%model.One != 0:
		return tomlfile.Invalid(text, "is neither a whole number nor a percentage: write it like 300 or \"5%%\"")
	case c.percent && c.amount > mostPercent:
		return tomlfile.Invalid(text, "is above the limit of %v%%", mostPercent)
	}
	return nil
}

// Of rounds a percentage down.
func (c Count) Of(total int) int {
	if c.percent {
		return int(c.amount * model.Amount(total) / hundred)
	}
	return int(c.amount / model.One)
}

// Quota is a Count that is never below one.
type Quota struct{ Count }

// UnmarshalText refuses 0.
func (q *Quota) UnmarshalText(text []byte) error {
	if err := q.Count.UnmarshalText(text); err != nil || q.amount > 0 {
		return err
	}
	return tomlfile.Invalid(text, "allows none: write 1 or more, or leave it out for no limit")
}

// Of rounds a percentage down, to no less than 1.
func (q Quota) Of(total int) int { return max(1, q.Count.Of(total)) }

// ofRoundedUp is like Of, but rounds a percentage up.
func (q Quota) ofRoundedUp(total int) int {
	if q.percent {
		return max(1, int((q.amount*model.Amount(total)+hundred-1)/hundred))
	}
	return q.Of(total)
}

// Share is a part of a machine.
type Share struct{ number }

// UnmarshalText reads 90% or 0.9.
func (s *Share) UnmarshalText(text []byte) (err error) {
	s.number, err = parseNumber(text)
	if !s.percent {
		s.number = number{100 * s.amount, true}
	}
	if err != nil || s.amount < model.One || s.amount > hundred {
		return tomlfile.Invalid(text, "is no share from 1%% to 100%%: write it like \"90%%\" or 0.9")
	}
	return nil
}

func (s Share) part() model.Amount { return s.amount / 100 }

// Cost is in the unit of the machines' prices, or a percentage of the median price.
type Cost struct{ number }

// CostOf rounds to millionths.
func CostOf(cost float64) Cost {
	return Cost{number{amount: model.Amount(math.Round(cost * float64(model.One)))}}
}

// UnmarshalText reads 0.01 or 1%.
func (c *Cost) UnmarshalText(text []byte) (err error) {
	c.number, err = parseNumber(text)
	if err != nil {
		return tomlfile.Invalid(text, "is no cost: write an amount in the unit of the prices, like 0.01, or a percentage of the median price, like \"1%%\"")
	}
	return nil
}

// In is the cost in the unit of a fleet's prices. A percentage is rounded up to millionths, so that it can be written exactly.
func (c Cost) In(p *model.Problem) float64 {
	if c.percent {
		return min(math.Ceil(float64(c.amount)*float64(p.TypicalPrice())/float64(hundred)), float64(model.MaxAmount)) / float64(model.One)
	}
	return c.amount.Float()
}

// List is ids, patterns or values of a label.
type List []Word

// Word is text, even where a file writes it as a number.
type Word string

// UnmarshalText takes a number as it is written.
func (w *Word) UnmarshalText(text []byte) error {
	*w = Word(text)
	return nil
}

// UnmarshalText lets one word stand for a list of it.
func (l *List) UnmarshalText(text []byte) error {
	*l = List{Word(text)}
	return nil
}

// UnmarshalJSON reads an array, which encoding/json would refuse for a type that reads text.
func (l *List) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*[]Word)(l)) }

// String shows the first few.
func (l List) String() string {
	const shown = 5
	var words []string
	for _, w := range l[:min(len(l), shown)] {
		words = append(words, string(w))
	}
	if len(l) > shown {
		return strings.Join(words, ", ") + " and " + strconv.Itoa(len(l)-shown) + " more"
	}
	return strings.Join(words, ", ")
}

func (l List) after(earlier any) any { return slices.Concat(as[List](earlier), l) }

// folded is the list as values of a label are compared.
func (l List) folded() (list List) {
	for _, value := range l {
		list = append(list, Word(model.FoldLabel(string(value))))
	}
	return list
}

// ByLabel has a value for each of some labels.
type ByLabel[T any] map[string]T

// labelled is any ByLabel.
type labelled interface{ entries() []string }

func (b ByLabel[T]) entries() (entries []string) {
	for _, label := range keys(b) {
		entries = append(entries, fmt.Sprint(label, " ", b[label]))
	}
	return entries
}

func (b ByLabel[T]) after(earlier any) any { return merged(as[ByLabel[T]](earlier), b, combine) }
