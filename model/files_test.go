package model_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/model"
)

func locate(t *testing.T, set string, names ...string) (found []string, rules string, err error) {
	files := map[string]string{}
	for _, name := range names {
		files[name] = ""
	}
	folder, err := model.ScanFolder(write(t, files))
	require.NoError(t, err)
	if set == "" {
		set, err = folder.DefaultSet(model.Files{})
		if err != nil {
			return nil, "", err
		}
	}
	located, err := folder.Files(set, model.Files{})
	for _, path := range located.Paths() {
		found = append(found, filepath.Base(path))
	}
	return found, located.RuleSet().Name, err
}

var twoSets = []string{
	apps, "machine_resources.a.csv", "instance_deploy.a.csv", "job_info.a.csv", "machine_resources.b.csv", "instance_deploy.b.csv",
}

func TestSetsShareTheTablesWithoutALetter(t *testing.T) {
	found, rules, err := locate(t, "b", twoSets...)
	require.NoError(t, err)
	assert.Equal(t, []string{apps, "machine_resources.b.csv", "instance_deploy.b.csv"}, found)
	assert.Equal(t, "semifinal", rules)
}

func TestPreliminaryNamesChooseTheirRules(t *testing.T) {
	for _, prefix := range []string{"scheduling_preliminary_", "scheduling_preliminary_b_"} {
		names := []string{prefix + "app_resources_20180606.csv", prefix + "machine_resources_20180606.csv", prefix + "instance_deploy_20180606.csv"}
		found, rules, err := locate(t, "", names...)
		require.NoError(t, err)
		assert.Equal(t, names, found)
		assert.Equal(t, "preliminary", rules)
	}
}

func TestABackupIsNotTakenForASet(t *testing.T) {
	found, _, err := locate(t, "", apps, machines, instances, "instance_deploy.bak.csv")
	require.NoError(t, err)
	assert.Equal(t, []string{apps, machines, instances}, found)
}

func TestAnAmbiguousFolderIsRefused(t *testing.T) {
	for want, names := range map[string][]string{
		"holds the sets a, b: choose with --set":                     twoSets,
		"has no instance_deploy.csv":                                 {apps, machines},
		"are the same table":                                         {apps, apps + ".gz", machines, instances},
		`has "app_interference (1).csv" but no app_interference.csv`: {apps, machines, instances, "app_interference (1).csv"},
	} {
		_, _, err := locate(t, "", names...)
		assert.ErrorContains(t, err, want)
	}
	_, _, err := locate(t, "z", twoSets...)
	assert.ErrorContains(t, err, `has no set "z"; its sets are: a, b`)
}
