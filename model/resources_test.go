package model_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/model"
)

// loadTables loads one instance of the app a, with these apps, machines and jobs.
func loadTables(t *testing.T, appText, machineText, jobText string) (*model.Problem, error) {
	return loadDir(t, write(t, map[string]string{apps: appText, machines: machineText, instances: "i,a,\n", jobs: jobText}))
}

func mustLoad(t *testing.T, appText, machineText, jobText string) *model.Problem {
	p, err := loadTables(t, appText, machineText, jobText)
	require.NoError(t, err)
	return p
}

func resourceNames(p *model.Problem) string {
	var names []string
	for _, d := range p.Dimensions {
		names = append(names, d.Name)
	}
	return strings.Join(names, ",")
}

// numbered returns n columns to add to a header, and their cells.
func numbered(n int) (names, cells string) {
	for k := range n {
		names += fmt.Sprint(",r", k)
	}
	return names, strings.Repeat(",1", n)
}

const one = model.One

func TestAnyFurtherColumnIsAResource(t *testing.T) {
	p := mustLoad(t,
		"nvidia.com/gpu,app,Net In,mem,cpu\n1,a,5|6|7,2,250m\n0,b,4,2,1\n",
		"node,net_in,spare,cores,memory,NVIDIA.com/GPU\nm,1k,3,8,16,4\n", "")
	assert.Equal(t, []model.Dimension{
		{Name: "cpu", Points: 3}, {Name: "memory", Points: 3}, {Name: "nvidia.com/gpu", Points: 1}, {Name: "Net In", Points: 3}, {Name: "spare", Points: 1},
	}, p.Dimensions)
	assert.Equal(t, [][]model.Amount{{one / 4, one / 4, one / 4}, {2 * one, 2 * one, 2 * one}, {one}, {5 * one, 6 * one, 7 * one}, {0}}, p.Apps[0].Demand)
	assert.Equal(t, []model.Amount{4 * one, 4 * one, 4 * one}, p.Apps[1].Demand[3])
	assert.Equal(t, model.Machine{Name: "m", Capacity: []model.Amount{8 * one, 16 * one, 4 * one, 1000 * one, 3 * one}, Price: one}, p.Machines[0])
	assert.Equal(t, []model.Resource{0, 1, 2, 3}, p.UsedResources())
}

func TestATableWithoutAHeaderHasTheContestsResources(t *testing.T) {
	for _, c := range [][3]string{
		{"app,cpu,memory\na,1,1\n", "machine,cpu,memory\nm,8,8\n", "cpu,memory"},
		{"app,cpu,memory,pm\na,1,1,1\n", "m,8,8,8,8,8,8\n", "cpu,memory,disk,p,m,pm"},
		{"a,1,1,1,0,0,0\n", "machine,gpu,cpu,memory,Disk\nm,1,8,8,8\n", "cpu,memory,disk,p,m,pm,gpu"},
		{"app,cpu,memory,disk\na,1,1,0\nidle,1,1,9\n", "machine,cpu,memory\nm,8,8\n", "cpu,memory,disk"},
	} {
		p := mustLoad(t, c[0], c[1], "")
		assert.Equal(t, c[2], resourceNames(p))
		assert.Equal(t, 1, p.Slots)
	}
}

func TestSizesAreBytes(t *testing.T) {
	p := mustLoad(t,
		"app,cpu,memory,ssd,huge\na,1,512Mi|1.2Gi,1G,0\nb,1,4294967296,0,0\n",
		"machine,cpu,memory,ssd,huge\nm,7920m,1.2Gi,2T,2Mi\n", "t,100m,64Mi,1,1\nu,1,0,1,1\n")
	for r, want := range []model.Unit{model.Plain, model.Bytes, model.Bytes, model.Bytes} {
		assert.Equal(t, want, p.Dimensions[r].Unit)
	}
	assert.Equal(t, []model.Amount{512 << 20, 1_288_490_189}, p.Apps[0].Demand[model.Memory])
	assert.Equal(t, []model.Amount{4 << 30, 4 << 30}, p.Apps[1].Demand[model.Memory])
	assert.Equal(t, []model.Amount{7_920_000, 1_288_490_188, 2e12, 2 << 20}, p.Machines[0].Capacity)
	assert.Equal(t, model.Task{Name: "t", CPU: one / 10, Memory: 64 << 20, Count: 1, Minutes: 1}, p.Tasks[0])
}

func TestPricesRoundToTheNearestMillionth(t *testing.T) {
	p := mustLoad(t, "a,1,1,0,0,0,0\n", "machine;PRICE;cpu;memory\nm1;0,096;8;8\nm2;0;8;8\nm3;0,0416666667;8;8\nm4;0,0133333333;8;8\n", "")
	assert.Equal(t, "cpu,memory,disk,p,m,pm", resourceNames(p))
	for m, want := range []model.Amount{96_000, 0, 41_667, 13_333} {
		assert.Equal(t, want, p.Machines[m].Price)
	}
}

func TestAColumnThatBothTablesHaveIsAResourceWhateverItsName(t *testing.T) {
	assert.Equal(t, "cpu,memory,cost", resourceNames(mustLoad(t, "app,cpu,memory,cost\na,1,1,1\n", "machine,cpu,memory,cost\nm,8,8,8\n", "")))
}

func TestTheMostResources(t *testing.T) {
	names, cells := numbered(model.MaxResources - 2)
	p := mustLoad(t, "app,cpu,memory"+names+"\na,1,1"+cells, "machine,cpu,memory,price"+names+"\nm,8,8,2"+cells, "")
	assert.Len(t, p.UsedResources(), model.MaxResources)
}

func TestABadColumnGivesItsOneError(t *testing.T) {
	app := func(columns, cells string) string { return "name,cpu,memory" + columns + "\na,1,1" + cells + "\n" }
	machine := func(columns, cells string) string {
		return "name,cpu,memory" + columns + "\nm1,8,8" + cells + "\n"
	}
	const sizedApp, sizedMachine = "app,cpu,memory\na,1,1Gi\n", "machine,cpu,memory\nm,8,16Gi\n"
	plainApp, plainMachine := app("", ""), machine("", "")
	curves, flatCells := numbered(38)
	longCurve := strings.Repeat("1|", model.MaxSlots-1) + "1"
	manyCurves := app(curves, strings.Repeat(","+longCurve, 38))
	for k := range 900 {
		manyCurves += fmt.Sprint("a", k, ",1,1", flatCells, "\n")
	}
	cases := [][4]string{
		{app(",gpus", ",0"), machine(",nvidia.com/gpu", ",1"), "", `app_resources.csv:1: field gpus: machine_resources.csv has no such column, and its nearest is "nvidia.com/gpu"`},
		{app(",dsk", ",1"), "m,8,8,8,8,8,8\n", "", `field dsk: machine_resources.csv has no such column, and its nearest is "disk"`},
		{app(",price", ",1"), machine(",price", ",1"), "", "app_resources.csv:1: field price: only machines have a price"},
		{app(",team", ",red"), plainMachine, "", `:2: field team: "red" is not a number: write it like 1234.5; or if the column is text, remove it`},
		{plainApp, machine(",zone", ",east") + "m2,8,8,west\n", "", "or if the column is text, move it to machine_labels.csv"},
		{"app,cpu,ram\na,1,1\n", plainMachine, "", "the header has no column memory: use the names app,cpu,memory"},
		{plainApp, machine(",gpu,GPU", ",1,1"), "", "the header names gpu twice"},
		{plainApp, machine(",,gpu", ",1,1"), "", `column 4 of the header is named ""`},
		{plainApp, machine(",gr\xf6\xdfe", ",1"), "", "give it a name in UTF-8"},
		{plainApp, machine(",gpu", ""), "", ":2: field gpu: it is missing, as the row has 3 of 4 fields: write machine,cpu,memory,gpu,"},
		{app(",net", ",1|2") + "b,1|2|3,1|2|3,1\n", machine(",net", ",9"), "", ":2: field net: the curve has 2 points and others have 3"},

		{plainApp, machine(numbered(50_000)), "", "the header has 50003 columns, above the limit of 102: keep at most 100 resources"},
		{plainApp, machine(numbered(model.MaxResources - 1)), "", "there are 101 resources, above the limit of 100"},
		{manyCurves, machine(curves, flatCells), "", "901 rows times 40 curves of 2880 points is above the limit"},

		{plainApp, sizedMachine, "", "app_resources.csv:2: field memory: 1 has no unit, but machine_resources.csv gives sizes with units, such as 16Gi"},
		{sizedApp, plainMachine, "", "machine_resources.csv:2: field memory: 8 has no unit, but app_resources.csv gives sizes"},
		{sizedApp, sizedMachine, "t,1,0,1,1\nu,1,0.5,1,1\n", "job_info.csv:2: field memory: 0.5 has no unit, but"},
		{"app,cpu,memory\na,1,0\n", plainMachine, "t,1,1Gi,1,1\n", "8 has no unit, but job_info.csv gives sizes"},
		{app(",ssd", ",0|5"), machine(",ssd", ",1T"), "", "field ssd: 5 has no unit, but"},
		{"app,cpu,memory\nb,1,4\na,1,1Gi\n", sizedMachine, "", ":2: field memory: 4 has no unit, though the column has sizes: write it like 4Mi or 4Gi"},
		{"app,cpu,memory\na,1,512m\n", sizedMachine, "", "512m is in thousandths of a byte, since m means milli: for megabytes, write 512Mi"},
		{sizedApp + "b,1,512m\n", sizedMachine, "", ":3: field memory: 512m is in thousandths of a byte"},
		{sizedApp, "machine,cpu,memory\nm,8,16GB\n", "", `"16GB" is not a size as Kubernetes writes them: write 16Gi`},
		{"app,cpu,memory\na,250M,1\n", plainMachine, "", "field cpu: 250M is a size, and this column cannot hold sizes"},

		{plainApp, machine(",price", ","), "", "field price: it is empty: write the machine's price, or 0 if it is free"},
		{plainApp, machine(",price", ",-1"), "", "field price: -1 is negative"},
		{plainApp, machine(",price", ",$0.40"), "", `field price: "$0.40" has a currency sign`},
		{plainApp, machine(",price", ",2M"), "", `field price: "2M" is not a number`},
		{plainApp, machine(",price", ",0"), "", ":1: field price: every price is 0"},
		{plainApp, machine(",price", ",1e-999"), "", "1e-999 would round to 0,"},
		{plainApp, machine(",price", ",0.0000014"), "", "0.0000014 would round to 0.000001,"},
	}
	for _, name := range []string{"prices", "Cost", "price_per_hour", "hourlyCost", "pirce", "USD", "$/h"} {
		cases = append(cases, [4]string{plainApp, machine(","+name, ",2"), "", "field " + name + ": it looks like a price"})
	}
	for _, c := range cases {
		dir := write(t, map[string]string{apps: c[0], machines: c[1], instances: "i,a,\n", jobs: c[2]})
		if _, err := loadDir(t, dir); assert.Error(t, err, c[3]) {
			assert.Contains(t, strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), ""), c[3])
			assert.NotContains(t, err.Error(), "\n")
		}
	}
}

func TestHostAndNodeMayStillBeLabelsAndValues(t *testing.T) {
	for text, want := range map[string]string{
		"name,host\nm1,h1\n":                    "host",
		"node,machine\nn1,m1\n":                 "node",
		"machine,role\ngone,node\nm1,node\n":    "role",
		"node,role\ngone,node\nm1,node\n":       "role",
		"Hosts by rack\nrack,host\neast,m1\n\n": "rack",
	} {
		file, err := model.ReadLabels(filepath.Join(write(t, map[string]string{"l.csv": text}), "l.csv"), cleanProblem(t))
		require.NoError(t, err, text)
		assert.Equal(t, want, file.Labels[0].Name)
	}
}
