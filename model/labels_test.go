package model_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/model"
)

func readLabels(t *testing.T, text string) (*model.LabelFile, error) {
	path := filepath.Join(t.TempDir(), "l.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return model.ReadLabels(path, &model.Problem{Machines: []model.Machine{{Name: "m1"}, {Name: "m2"}, {Name: "m3"}}})
}

func TestLabelsInAnyForm(t *testing.T) {
	for _, text := range []string{
		"machine,rack,zone\nm1,r1,\nm2,r2,z\nm9,r2,z\n",
		"\ufeffRacks\r\nRack;Zone;Machine ID;\r\n r1;;m1\r\n;;\r\n\"R2\";ｚ;m2\r\nr2;z;m9",
	} {
		file, err := readLabels(t, text)
		require.NoError(t, err)
		assert.Equal(t, []*model.Label{
			{Name: "rack", Values: []string{"", "r1", "r2"}, Of: []int32{1, 2, 0}}, {Name: "zone", Values: []string{"", "z"}, Of: []int32{0, 1, 0}},
		}, file.Labels)
		assert.Equal(t, []string{"m9"}, file.Gone)
	}
}

func TestALabelMayHaveAHeadersName(t *testing.T) {
	file, err := readLabels(t, "machine,kind\nm1,machine\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"", "machine"}, file.Labels[0].Values)
}

func TestBadLabels(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "it has no header",
		"m1,r1\n":                    ":1: it has no header with a column machine",
		"machine,rack,Rack\n":        `:1: column 3 is named "Rack"`,
		"machine,rack\nm1,a\nm1,b\n": `:3: field machine: "m1" is on line 2 too`,
		"machine,rack\nm1,a\nm2":     ":3: the row has 1 fields",
		"machine,rack\n,a\n":         ":2: field machine: it is empty",
	} {
		_, err := readLabels(t, text)
		assert.ErrorContains(t, err, want)
	}
}
