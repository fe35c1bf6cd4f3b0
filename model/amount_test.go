package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAmountsAreExact(t *testing.T) {
	for text, want := range map[string]Amount{
		"0": 0, "0.1": 100_000, "060": 60 * One, "60.": 60 * One, ".5": One / 2, "+2": 2 * One, "-0": 0,
		"288.000001": 288*One + 1, "1.50000000": 1_500_000, "1e-6": 1, "2.5E+2": 250 * One, "010e0": 10 * One,
		"999999999.999999": MaxAmount - 1, "1000000000": MaxAmount,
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
	var d demand
	var c capacity
	require.NoError(t, d.UnmarshalCSV("1.0000001"))
	require.NoError(t, c.UnmarshalCSV("1.0000009"))
	assert.EqualValues(t, One+1, d)
	assert.EqualValues(t, One, c)
}

func TestBadAmountsAreRefused(t *testing.T) {
	for _, text := range []string{"", ".", "NaN", "Inf", "-1", "1,000", "1_000", "0x10", "1/2", "1.2.3", "1 2", "1e", "1e999", "1000000000.1", "8GB"} {
		_, _, err := parseAmount(text)
		assert.Error(t, err, text)
	}
}
