package score

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func showBound(bound float64) string {
	return strconv.FormatFloat(RoundDown(bound), 'f', Decimals(bound), 64)
}

func TestSmallBoundsKeepThreeDigits(t *testing.T) {
	for bound, want := range map[float64]string{
		0: "0.00", 1: "1.00", 1.15: "1.15", 4567.899: "4567.89", 60_000: "60000.00",
		0.99999: "0.999", 0.1: "0.100", 0.0832: "0.0832", 0.083199: "0.0831", 0.0000129: "0.000012", 1e-300: "0.000000",
	} {
		assert.Equal(t, want, showBound(bound))
	}
}

func TestAShownBoundIsTrueAndClose(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bound := rapid.Float64Range(1e-4, 1e12).Draw(t, "bound")
		shown, err := strconv.ParseFloat(showBound(bound), 64)
		require.NoError(t, err)
		require.LessOrEqual(t, shown, bound)
		require.Greater(t, shown, 0.99*bound)
	})
}

func TestOnlyAnOptimalCostHasNoGap(t *testing.T) {
	tenth := 0.1
	for _, c := range []struct{ cost, bound, gap float64 }{
		{0, 0, 0}, {3.3, 3.3, 0}, {tenth + tenth + tenth, 0.3, 0}, {5000.001, 5000, 0.01}, {101, 100, 1}, {4, 3, 33.34},
	} {
		assert.InDelta(t, c.gap, Gap(c.cost, c.bound), 0, c)
		assert.Equal(t, c.gap == 0, Optimal(c.cost, c.bound), c)
	}
}
