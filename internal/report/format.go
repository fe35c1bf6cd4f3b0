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

var formats = template.FuncMap{
	"count":     count,
	"plural":    plural,
	"percent":   percent,
	"cost":      func(cost float64) string { return english("%.2f", cost) },
	"packed":    model.Packed,
	"gap":       score.Gap,
	"roundDown": score.RoundDown,
	"change":    change,
	"add":       func(a, b int) int { return a + b },
	"sub":       func(a, b int) int { return a - b },
	"share":     func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) },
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

func change(before, after float64) string {
	switch difference := math.Round(100*after) - math.Round(100*before); {
	case difference == 0:
		return "no change"
	case before == 0:
		return english("%.2f more", after)
	case difference < 0:
		return english("%.2f less (%s)", -difference/100, percent(1-after/before))
	default:
		return english("%.2f more (%s)", difference/100, percent(after/before-1))
	}
}

// clock is the time since the day's start.
func clock(minute int) string { return fmt.Sprintf("%d:%02d", minute/60, minute%60) }
