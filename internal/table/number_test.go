package table

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/fixed"
)

func TestAmountsAreExact(t *testing.T) {
	for text, want := range map[string]fixed.Amount{
		"0": 0, "0.1": 100_000, "060": 60 * fixed.One, "60.": 60 * fixed.One, ".5": fixed.One / 2, "+2": 2 * fixed.One, "-0": 0,
		"288.000001": 288*fixed.One + 1, "1.50000000": 1_500_000, "1e-6": 1, "2.5E+2": 250 * fixed.One, "010e0": 10 * fixed.One,
		"999999999.999999": fixed.Max - 1, "1000000000": fixed.Max,
	} {
		got, exact, err := parseAmount(text)
		require.NoError(t, err, text)
		assert.True(t, exact, text)
		assert.Equal(t, want, got, text)

		again, _, err := parseAmount(got.String())
		require.NoError(t, err)
		assert.Equal(t, got, again)
	}
}

func TestFinerAmountsRoundToTheSafeSide(t *testing.T) {
	var d RoundedUp
	var c RoundedDown
	require.NoError(t, d.UnmarshalCSV("1.0000001"))
	require.NoError(t, c.UnmarshalCSV("1.0000009"))
	assert.EqualValues(t, fixed.One+1, d)
	assert.EqualValues(t, fixed.One, c)
}

func TestBadAmountsAreRefused(t *testing.T) {
	for _, text := range []string{"", ".", "NaN", "Inf", "-1", "1,000", "1_000", "0x10", "1/2", "1.2.3", "1 2", "1e", "1e999", "1000000000.1", "8GB"} {
		_, _, err := parseAmount(text)
		assert.Error(t, err, text)
	}
}
