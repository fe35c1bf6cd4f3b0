package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"place/internal/table"
)

var priceColumn = table.NumberColumn("price")

// maxPriceRounding is the most that rounding to six decimals may change a price, as a part of it.
const maxPriceRounding = 0.01

var currencySign = regexp.MustCompile(`\p{Sc}`)

func parsePrice(text string) (Amount, error) {
	price, rounding, err := table.ParseNearest(text)
	switch {
	case text == "":
		return 0, errors.New("it is empty: write the machine's price, or 0 if it is free")
	case err != nil && currencySign.MatchString(text):
		return 0, fmt.Errorf("%s has a currency sign: write the number alone", table.Quote(text))
	case rounding > maxPriceRounding:
		return 0, fmt.Errorf("%s would round to %v, since prices have six decimals: give all prices for a longer time, or in a smaller unit", text, price)
	}
	return price, err
}

// checkPrices refuses a fleet in which every plan would cost nothing.
func (l *loader) checkPrices(machines *table.File) {
	if !slices.ContainsFunc(l.p.Machines, hasPrice) {
		l.errs.Addf(machines.HeaderPosition(), priceColumn.Name(), "every price is 0: write the prices, or remove the column to make each 1")
	}
}

var priceWords = regexp.MustCompile(`pric(e|ing)|cost|\p{Sc}|(^|\PL)(usd|eur|euros?|gbp|cny|dollars?|cents|hourly|monthly|per.?(hour|month)|rate|fee|rent|spend|bill|tariff|preis|kosten|prix|precio)(\PL|$)`)

// looksLikePrice reports whether a column's name is a word for a price, or a misspelling of "price".
func looksLikePrice(name string) bool {
	const maxTypos = 2
	name = strings.ToLower(name)
	return priceWords.MatchString(name) || strings.HasPrefix(name, "p") && levenshtein.ComputeDistance(name, priceColumn.Name()) <= maxTypos
}
