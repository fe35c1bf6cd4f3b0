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
	Columns: []table.Column{table.TextColumn("parcel"), table.NumberColumn("weight"), table.NumberColumn("length")},
	Extras:  &table.Extras{Default: []string{"value"}, MaxColumns: table.Limit{Max: 5, Advice: "send fewer"}, IfText: "remove it"},
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "t.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// decodeAmounts takes any number of columns after the id.
func decodeAmounts(cells *table.Cells) (amounts []fixed.Amount) {
	for c := 1; c < len(cells.Columns); c++ {
		amounts = append(amounts, cells.RoundedDown(c))
	}
	return amounts
}

func TestADecoderGetsCellsInTheOrderOfTheColumns(t *testing.T) {
	path := save(t, "Parcels of today\nLength;Girth;Parcel ID;Weight\n2;250m;a;1,5\n")
	read := table.Read(path, parcels, decodeAmounts)
	require.Empty(t, read.Errors)
	assert.Equal(t, []table.Row[[]fixed.Amount]{{At: table.Position{File: path, Line: 3}, Value: []fixed.Amount{1_500_000, 2 * fixed.One, fixed.One / 4}}}, read.Rows)
	assert.Equal(t, []int{2, 3, 0, 1}, read.Layout.FieldOf)
	assert.Equal(t, 3, read.Layout.Find("girth"))
	assert.Equal(t, -1, read.Layout.Find("value"))
}

func TestASizeInAnyRowMakesItsColumnOneOfBytes(t *testing.T) {
	read := table.Read(save(t, "a;1;2;17179869184\nb;1;2;0\nc;1;2;1,5Ki\n"), parcels, decodeAmounts)
	require.Empty(t, read.Errors)
	for k, want := range []fixed.Amount{16 << 30, 0, 1536} {
		assert.Equal(t, []fixed.Amount{fixed.One, 2 * fixed.One, want}, read.Rows[k].Value)
	}
}

func TestEveryBadCellIsReported(t *testing.T) {
	type parcel struct {
		Name                  table.ID
		Weight, Length, Value table.Whole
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
