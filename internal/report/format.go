package report

import (
	"fmt"
	"html/template"
	"math"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"place/model"
	"place/score"
)

// formats are the functions that the templates call.
func (pg *page) formats() template.FuncMap {
	return template.FuncMap{
		"count":   count,
		"plural":  plural,
		"percent": percent,
		"cost":    func(cost float64) string { return decimal(cost, pg.costDecimals) },
		"bound":   func(bound float64) string { return decimal(score.RoundDown(bound), score.Decimals(bound)) },
		"change":  func(before, after float64) string { return change(before, after, pg.costDecimals) },
		"priced":  func() bool { return pg.priced },
		"price":   func(m int) model.Amount { return pg.Problem.Machines[m].Price },
		"packed":  model.Packed,
		"gap":     score.Gap,
		"optimal": score.Optimal,
		"add":     func(a, b int) int { return a + b },
		"sub":     func(a, b int) int { return a - b },
		"share":   func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) },
	}
}

func english(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}

func count(n int) string { return english("%d", n) }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}

// percent has a decimal only where that is not 0.
func percent(share float64) string { return fmt.Sprintf("%g%%", math.Round(1000*share)/10) }

func decimal(x float64, decimals int) string { return english(fmt.Sprintf("%%.%df", decimals), x) }

func round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(scale*x) / scale
}

// change compares two costs as they are shown, so that the figures add up.
func change(before, after float64, decimals int) string {
	switch difference := round(after, decimals) - round(before, decimals); {
	case difference == 0:
		return "no change"
	case before == 0:
		return decimal(after, decimals) + " more"
	case difference < 0:
		return fmt.Sprintf("%s less (%s)", decimal(-difference, decimals), percent(1-after/before))
	default:
		return fmt.Sprintf("%s more (%s)", decimal(difference, decimals), percent(after/before-1))
	}
}

// clock is the time since the day's start.
func clock(minute int) string { return fmt.Sprintf("%d:%02d", minute/60, minute%60) }
