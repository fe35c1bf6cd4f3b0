package table_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"place/internal/fixed"
	"place/internal/table"
)

func FuzzText(f *testing.F) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, "a,1.5|2|2.25,60\nдб,4|4|4,100\n")
	require.NoError(f, errors.Join(err, w.Close()))
	f.Add(packed.String(), true)
	f.Add("\xff\xfea\x00\n\x00", false)
	f.Add("\ufeffa\n", false)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data string, packed bool) {
		path := filepath.Join(dir, map[bool]string{false: "t.csv", true: "t.gz"}[packed])
		require.NoError(t, os.WriteFile(path, []byte(data), 0o600))
		text, err := table.ReadText(path, table.Limit{Max: 1 << 30})
		switch {
		case err != nil:
			var inFile *table.Error
			require.ErrorAs(t, err, &inFile)
			require.Equal(t, path, inFile.File)
		case packed:
		case !text.Marked:
			require.Equal(t, data, string(text.Bytes))
		case !strings.HasPrefix(data, "\ufeff"):
			require.True(t, utf8.Valid(text.Bytes))
		}
	})
}

func FuzzAmount(f *testing.F) {
	for _, text := range []string{"0", "060.5", "999999999.999999", "1.0000001", "6e1", "+.5E-7", "1e999"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		amount, err := table.ParseAmount(text)
		if err != nil {
			return
		}
		exact, ok := new(big.Rat).SetString(text)
		require.True(t, ok)
		require.LessOrEqual(t, big.NewRat(int64(amount), int64(fixed.One)).Cmp(exact), 0)
		require.Positive(t, big.NewRat(int64(amount)+1, int64(fixed.One)).Cmp(exact))
	})
}
