package table

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"place/internal/fixed"
)

// notation is how a column's quantities are read. A quantity is a decimal, with or without one of Kubernetes' suffixes.
type notation uint8

const (
	plain notation = iota // an Amount counts millionths, and a suffix such as m or k scales it
	sizes                 // an Amount counts bytes
)

// minBareBytes is the least number without a unit that a column of sizes takes for bytes. A smaller one may well be megabytes or gigabytes.
const minBareBytes = 1_000_000

// splitSuffix separates a quantity's number from its suffix, if it has one that Kubernetes knows.
func splitSuffix(text string) (number, suffix string) {
	number = strings.TrimRight(text, "numkKMGTPi")
	suffix = text[len(number):]
	switch suffix {
	case "n", "u", "m", "k", "M", "G", "T", "P", "Ki", "Mi", "Gi", "Ti", "Pi":
		return number, suffix
	}
	return text, ""
}

// sizeInitials are the first letters of the suffixes that make a quantity a size.
const sizeInitials = "KMGTP"

func isSizeSuffix(suffix string) bool { return strings.ContainsAny(suffix, sizeInitials) }

// parse rounds a quantity down, and reports whether that lost nothing.
func (n notation) parse(text string) (amount fixed.Amount, exact bool, err error) {
	if amount, ok := parsePlain(text); ok && n == plain {
		return amount, true, nil
	}
	number, suffix := splitSuffix(text)
	switch {
	// The library's work grows with the digits and the exponent, so it gets only a short number without an exponent.
	case !decimal.MatchString(number) || suffix != "" && strings.ContainsAny(number, "eE"):
		return 0, false, notAQuantity(text)
	case n == plain && isSizeSuffix(suffix):
		return 0, false, fmt.Errorf("%s is a size, and this column cannot hold sizes: write it like 2, 0.25 or 250m", text)
	case n == sizes && suffix == "m":
		return 0, false, milliBytes(text)
	case suffix == "":
		amount, exact, err = n.parseDecimal(text)
	default:
		amount, exact, err = n.parseSuffixed(text)
	}
	if err == nil && n == sizes && !isSizeSuffix(suffix) && amount < minBareBytes && (amount > 0 || !exact) {
		err = fmt.Errorf("%s has no unit, though the column has sizes: write it like %sMi or %sGi", text, number, number)
	}
	return amount, exact, err
}

func (n notation) parseSuffixed(text string) (amount fixed.Amount, exact bool, err error) {
	scale := resource.Micro
	if n == sizes {
		scale = 0
	}
	quantity, err := resource.ParseQuantity(text)
	switch {
	case err != nil:
		return 0, false, notANumber(text)
	case quantity.Sign() < 0:
		return 0, false, negative(text)
	case quantity.Cmp(*resource.NewScaledQuantity(int64(fixed.Max), scale)) > 0:
		return 0, false, n.tooLarge(text)
	}
	roundedUp := quantity.ScaledValue(scale)
	if quantity.Cmp(*resource.NewScaledQuantity(roundedUp, scale)) < 0 {
		return fixed.Amount(roundedUp - 1), false, nil
	}
	return fixed.Amount(roundedUp), true, nil
}

func (n notation) roundDown(text string) (fixed.Amount, error) {
	amount, _, err := n.parse(text)
	return amount, err
}

func (n notation) roundUp(text string) (fixed.Amount, error) {
	amount, exact, err := n.parse(text)
	if !exact {
		amount++
	}
	return amount, err
}

func (n notation) curve(text string, maxPoints Limit) ([]fixed.Amount, error) {
	points := strings.Count(text, "|") + 1
	if points > maxPoints.Max {
		return nil, fmt.Errorf("the curve has %d points, above the limit of %d: %s", points, maxPoints.Max, maxPoints.Advice)
	}
	curve := make([]fixed.Amount, 0, points)
	for point := range strings.SplitSeq(text, "|") {
		// Curves are most of a fleet's text, so their usual point skips the calls in between.
		if amount, ok := parsePlain(point); ok && n == plain {
			curve = append(curve, amount)
			continue
		}
		amount, err := n.roundUp(strings.TrimSpace(point))
		if err != nil && points == 1 {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("point %d: %w", len(curve)+1, err)
		}
		curve = append(curve, amount)
	}
	return curve, nil
}

func (n notation) tooLarge(text string) error {
	if n == sizes {
		return fmt.Errorf("%s is above the limit of 1P, which is %d bytes: correct it", text, fixed.Max)
	}
	return fmt.Errorf("%s is above the limit of %v: correct it, or use a larger unit", text, fixed.Max)
}

func milliBytes(text string) error {
	return fmt.Errorf("%s is in thousandths of a byte, since m means milli: for megabytes, write %sMi", text, strings.TrimSuffix(text, "m"))
}

// misspeltSize matches 16GB, 16 Gi, 16gi and the like. Its groups are the number and the first letter of the unit.
var misspeltSize = regexp.MustCompile(`(?i)^([\d.]{1,20})\pZ*([` + sizeInitials + `])i?b?$`)

// notAQuantity is the error for a text that cannot be parsed, with what it may have meant.
func notAQuantity(text string) error {
	match := misspeltSize.FindStringSubmatch(text)
	switch {
	case text == None:
		return fmt.Errorf("%s is not a number: write 0 if there is none", Quote(text))
	case match == nil || !decimal.MatchString(match[1]):
		return notANumber(text)
	case strings.HasSuffix(text, "m") || strings.HasSuffix(text, "k"):
		return fmt.Errorf("%s has a space before its suffix: write %s%s", Quote(text), match[1], match[2])
	}
	number, letter := match[1], strings.ToUpper(match[2])
	return fmt.Errorf("%s is not a size as Kubernetes writes them: write %s%si for powers of 1024, or %s%s for powers of 1000",
		Quote(text), number, letter, number, strings.Replace(letter, "K", "k", 1))
}

// FormatSize writes a number of bytes exactly, and always with a unit.
func FormatSize(bytes fixed.Amount) string {
	if bytes == 0 || bytes%1024 != 0 {
		return bytes.String() + "M" // a byte is a millionth of that
	}
	return resource.NewQuantity(int64(bytes), resource.BinarySI).String()
}

// FormatCurve writes a curve as Cells.Curve reads it.
func FormatCurve(curve []fixed.Amount, format func(fixed.Amount) string) string {
	points := make([]string, len(curve))
	for t, amount := range curve {
		points[t] = format(amount)
	}
	return strings.Join(points, "|")
}

// ParseQuantity reads one on its own, rounded up, and reports whether it is a size.
func ParseQuantity(text string) (amount fixed.Amount, isSize bool, err error) {
	n := plain
	if _, suffix := splitSuffix(text); isSizeSuffix(suffix) {
		n = sizes
	}
	amount, err = n.roundUp(text)
	return amount, n == sizes, err
}
