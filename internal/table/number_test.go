package table

import (
	"strings"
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
	for _, c := range []struct {
		notation
		text string
		down fixed.Amount
	}{
		{plain, "1.0000001", fixed.One}, {plain, "1.0000009", fixed.One}, {plain, "123456789n", 123_456}, {plain, "0.0001m", 0},
		{sizes, "1.2Gi", 1_288_490_188}, {sizes, "1000000.5", 1_000_000},
	} {
		down, err := c.roundDown(c.text)
		require.NoError(t, err)
		up, err := c.roundUp(c.text)
		require.NoError(t, err)
		assert.Equal(t, [2]fixed.Amount{c.down, c.down + 1}, [2]fixed.Amount{down, up}, c.text)
	}
}

func TestQuantitiesAreExact(t *testing.T) {
	for n, cases := range map[notation]map[string]fixed.Amount{
		plain: {"250m": fixed.One / 4, "1.5k": 1500 * fixed.One, "7u": 7, "0m": 0, "2e3": 2000 * fixed.One, "1000000k": fixed.Max},
		sizes: {
			"16Gi": 16 << 30, "0.5Mi": 1 << 19, "1Ki": 1024, "2Ti": 2 << 40, "129M": 129e6, "1G": 1e9, "1P": fixed.Max, "0.000001M": 1,
			"0": 0, "0Gi": 0, "1000000": 1e6, "1.7179869184e10": 16 << 30, "1500k": 15e5,
		},
	} {
		for text, want := range cases {
			got, exact, err := n.parse(text)
			require.NoError(t, err, text)
			assert.True(t, exact, text)
			assert.Equal(t, want, got, text)

			again, err := sizes.roundUp(FormatSize(got))
			require.NoError(t, err, text)
			assert.Equal(t, got, again, text)
		}
	}
}

func TestABadSizeSaysWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		"512m": "write 512Mi", "16GB": "write 16Gi for powers of 1024, or 16G for", "16 Gi": "write 16Gi", "16gi": "write 16Gi", "16GiB": "write 16Gi",
		"64K": "write 64Ki for powers of 1024, or 64k for", "2 k": "write 2k", "16": "has no unit", "999999": "has no unit", "0.5": "has no unit", "500k": "has no unit",
		"-1Gi": "is negative", "1Pi": "above the limit", "1e16": "above the limit", strings.Repeat("9", 40) + "Ti": "above the limit",
		"Gi": "not a number", "<none>": "write 0", "": "it is empty",
		// The library would take minutes for some of these.
		"1e999999999": "not a number", "1e-999999999": "not a number", "1e9Gi": "not a number", strings.Repeat("9", 1<<20) + "Gi": "not a number",
	} {
		_, _, err := sizes.parse(text)
		assert.ErrorContains(t, err, want, Quote(text))
	}
}

func TestBadAmountsAreRefused(t *testing.T) {
	for _, text := range []string{"", ".", "NaN", "Inf", "-1", "1,000", "1_000", "0x10", "1/2", "1.2.3", "1 2", "1e", "1e999", "1000000000.1", "8GB"} {
		_, _, err := parseAmount(text)
		assert.Error(t, err, text)
	}
}
