package table_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/fixed"
	"place/internal/table"
)

var parcels = table.Schema{
	Name: "parcels", MaxBytes: table.Limit{Max: 1 << 20, Advice: "send fewer"}, MaxRows: table.Limit{Max: 3, Advice: "send fewer"},
	Columns: []table.Column{
		table.TextColumn("parcel"), table.NumberColumn("weight"), table.NumberColumn("length"),
		{Names: []string{"value"}, Numeric: true, Optional: true},
	},
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "t.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// decodeAmounts takes any number of columns after the id.
func decodeAmounts(cells []string) (amounts []fixed.Amount, bad []table.CellError) {
	for c := 1; c < len(cells); c++ {
		amount, err := table.ParseAmount(cells[c])
		if err != nil {
			bad = append(bad, table.CellError{Column: c, Err: err})
		}
		amounts = append(amounts, amount)
	}
	return amounts, bad
}

func TestADecoderGetsCellsInTheOrderOfTheColumns(t *testing.T) {
	path := save(t, "Parcels of today\nLength;Parcel ID;Weight\n2;a;1,5\n")
	read := table.Read(path, parcels, decodeAmounts)
	require.Empty(t, read.Errors)
	assert.Equal(t, []table.Row[[]fixed.Amount]{{At: table.Position{File: path, Line: 3}, Value: []fixed.Amount{1_500_000, 2 * fixed.One, 0}}}, read.Rows)
	assert.Equal(t, []int{1, 2, 0, -1}, read.Layout.FieldOf)
}

func TestEveryBadCellIsReported(t *testing.T) {
	type parcel struct {
		Name                  table.ID
		Weight, Length, Value table.RoundedDown
	}
	path := save(t, "a,1,2,3\nb,x,2,-1\n")
	for _, errs := range []table.Errors{table.Read(path, parcels, decodeAmounts).Errors, table.Read(path, parcels, table.StructDecoder[parcel]()).Errors} {
		require.Len(t, errs, 2)
		assert.ErrorContains(t, errs[0], `:2: field weight: "x" is not a number`)
		assert.ErrorContains(t, errs[1], ":2: field value: -1 is negative")
	}
}

func TestALimitsErrorEndsInItsAdvice(t *testing.T) {
	for rows, want := range map[int]string{
		4:       ":4: there are more parcels than the limit of 3: send fewer",
		1 << 18: "it is above the limit of 1 MiB, unpacked: send fewer",
	} {
		read := table.Read(save(t, strings.Repeat("a,1,2,3\n", rows)), parcels, decodeAmounts)
		assert.ErrorContains(t, read.Errors.Err(), want)
		assert.Empty(t, read.Rows)
	}
}
