package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"place/internal/generate"
	"place/model"
)

var headers = map[string]string{
	appFile: "app,cpu,memory,disk,p,m,pm", machineFile: "machine,cpu,mem,disk,p,m,pm", instanceFile: "instance,app,machine",
	ruleFile: "app_a,app_b,k", jobFile: "task,cpu,memory,count,minutes,predecessors", labelFile: "machine,rack",
	planFile: "round,instance,machine", targetFile: "instance,app,machine",
}

// understood is what the commands make of a file, which must be the same in every form.
func understood(t *testing.T, name, text string) string {
	dir := cleanFleet.with(name, text).write(t)
	lines := []string{readerOf(name)}
	if lines[0] == "check ." {
		lines = []string{"check . --json", "score . " + planFile}
	}
	var all strings.Builder
	for _, line := range lines {
		result := runIn(t, dir, line)
		require.Equal(t, 0, result.code, "%s\n%s%s", text, result.stdout, result.stderr)
		shown, _, _ := strings.Cut(result.stdout, "wrote out.csv")
		all.WriteString(shown)
	}
	plan, _ := os.ReadFile(filepath.Join(dir, "out.csv"))
	return all.String() + string(plan)
}

// eachRow rewrites a file's rows.
func eachRow(text string, rewrite func(cells []string) []string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.Join(rewrite(strings.Split(strings.TrimSpace(line), ",")), ",") + "\n")
	}
	return out.String()
}

func wholes(format string) func(string) string {
	whole := regexp.MustCompile(`^\d+$`)
	return func(text string) string {
		return eachRow(text, func(cells []string) []string {
			for k, cell := range cells {
				if whole.MatchString(cell) {
					cells[k] = fmt.Sprintf(format, cell)
				}
			}
			return cells
		})
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func TestEveryInputReadsTheSameHoweverItWasSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			s, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
			require.NoError(t, err)
			return s
		}
	}
	quoted := func(s string) string { return strings.TrimSuffix(`"`+replacing(",", `","`, "\n", "\"\n\"")(s), `"`) }
	european := func(s string) string { return replacing(",", ";", ".", ",")(wholes("%s.0")(s)) }
	for name, header := range headers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := cleanFleet[name]
			body := strings.TrimPrefix(clean, header+"\n")
			headed := header + "\n" + body
			// A plan's batches get a header of their own, and a job's predecessors stay last.
			reversed := eachRow(strings.Replace(headed, "7-1,m1,", "task,machine,start,count\n7-1,m1,", 1), func(cells []string) []string {
				if name == jobFile {
					slices.Reverse(cells[:5])
				} else {
					slices.Reverse(cells)
				}
				return cells
			})
			want := understood(t, name, clean)
			for form, text := range map[string]string{
				"byte-order mark":       "\ufeff" + clean,
				"UTF-16LE":              utf16(unicode.LittleEndian)(clean),
				"UTF-16BE":              utf16(unicode.BigEndian)(clean),
				"CRLF":                  replacing("\n", "\r\n")(clean),
				"CR":                    replacing("\n", "\r")(clean),
				"no final newline":      strings.TrimSpace(clean),
				"empty rows":            "\n,,\n" + replacing("\n", "\n\n,,,\n \n")(clean),
				"spaces":                replacing(",", " , ", "|", " | ")(clean),
				"quotes":                quoted(clean),
				"spaces and quotes":     replacing(",", " , ", "\n", " \n")(quoted(clean)),
				"end-of-file mark":      clean + "\x1a",
				"date above the header": "Exported,2025-01-01,,\nFleet export, Monday, 3 March\n" + headed,
				"padded rows":           replacing("\n", ",,,\n")(clean),
				"60.0":                  wholes("%s.0")(clean),
				"060":                   wholes("0%s")(clean),
				"exponents":             wholes("%s0E-1")(clean),
				"semicolons":            replacing(",", ";")(clean),
				"tabs":                  replacing(",", "\t")(clean),
				"decimal commas":        european(clean),
				"separator hint":        "sep=;\n" + replacing(",", ";")(clean),
				"header":                headed,
				"header in capitals":    strings.ToUpper(header) + "\n" + body,
				"columns reversed":      reversed,
				"title":                 "Our fleet\n\n" + headed,
				"padded titles":         "\"Fleet, as of 3 May\",,,,\nPage 1,,,,\n,,,,\n" + headed,
				"title with a comma":    "Our fleet, east\n" + headed,
				"Excel's Unicode text":  utf16(unicode.LittleEndian)("Our fleet\t\t\r\n" + replacing(";", "\t", "\n", "\t\r\n")(european(reversed))),
			} {
				assert.Equal(t, want, understood(t, name, text), form)
			}
			assert.Equal(t, want, understood(t, name+".gz", gzipped(t, clean)))
		})
	}
}

func TestOtherFormsOfOneTable(t *testing.T) {
	want := understood(t, appFile, cleanFleet[appFile])
	for _, form := range [][2]string{
		{appFile, "web,15.5|20|2.25,8,60,0,0,0\nдб,4|4|4.5,16,100,0,0,0\n"},
		{appFile, "App ID,Cores,Mem,Disk\nweb,15.5|20|2.25,8,60\nдб,4|4|4.5,16,100\n"},
		{appFile, "web;15,500|20|2,25;8;60;0;0;0\nдб;4|4|4,500;16;100;0;0;0\n"},
		{appFile, "web;15.500|20|2.25;8,0;60,000;0;0;0\nдб;4|4|4.500;16;100;0;0;0\n"},
		{appFile, strings.Replace(cleanFleet[appFile], "15.5", "15.4999991", 1)},
		{machineFile, strings.Replace(cleanFleet[machineFile], "64.5", "64.5000009", 1)},
		{appFile, "app;cpu;mem;disk\nweb;15,5|20,0|2,25;8,0;60\nдб;4,0|4,0|4,5;16,0;100\n"},
		{labelFile, "Name,Rack list\nmachine;rack;gpus\nm1;east;0,1,2\n机器2;west;0,1,2\n"},
		{labelFile, "Name,Rack list\n" + cleanFleet[labelFile]},
		{labelFile, "NODE,RACK\nm1,east\n机器2,west\n"},
		{labelFile, "rack,Host Name\neast,m1\nwest,机器2\n"},
		{appFile, "web,15500m|20|2250m,8,0.06k,0,0,0\nдб,4|4|4500m,16,100,0,0,0\n"},
		{machineFile, "HOST,CPU,MEMORY,DISK\nm1,32,64.5,1440\n机器2,92,288,2457\n"},
		{machineFile, "node,cpu,memory,disk,idle,price\nm1,32,64.5,1440,3,1\n机器2,92,288,2457,0,1.0\n"},
		{instanceFile, "POD,APP,NODE\ni1,web,m1\nمثيل,дб,<none>\ni3,web,机器2\n"},
		{instanceFile, "vm_name,app,host_id\n" + cleanFleet[instanceFile]},
		{instanceFile, "instance_name,app_name,machine_name\n" + cleanFleet[instanceFile]},
		{instanceFile, "i1,web,m1\n\ufeffمثيل,дб,\ni3,web,机器2\n"},
		{jobFile, "task,after1,after2,cpu,memory,count,minutes\n7-2,7-1,7-3,1,0.25,3,10\n7-1,,,0.5,0.25,13,12\n7-3,,,1,1,1,1\n"},
	} {
		assert.Equal(t, want, understood(t, form[0], form[1]), form[1])
	}
}

func TestAPlanMayCallItsColumnsPodAndNode(t *testing.T) {
	assert.Equal(t, understood(t, planFile, cleanFleet[planFile]), understood(t, planFile, "ROUND,POD,NODE\n"+cleanFleet[planFile]))
}

func TestALastRowMayHappenToBeTheSumOfTheOthers(t *testing.T) {
	for _, last := range []string{"large", "total"} {
		fleet := folder{
			appFile:      "app,cpu,memory\nweb,1,2\napi,1,2\n" + last + ",2,4\n",
			machineFile:  "machine,cpu,memory\nm1,16,32\nm2,16,32\n" + last + ",32,64\n",
			jobFile:      "map,1,1,2,5," + last + "\nsort,1,1,2,5,\n" + last + ",2,1,4,5,\n",
			instanceFile: "i1," + last + "," + last + "\n",
		}
		assert.Contains(t, runIn(t, fleet.write(t), "check .").stdout, "3 machines, 1 instance, 3 apps, 0 rules, 3 tasks")
		// With nothing on it, only its name makes the machine a total.
		unused := runIn(t, fleet.with(instanceFile, "i1,"+last+",m1\n").write(t), "check .")
		assert.Equal(t, last == "total", unused.code == 2, unused.stderr)
	}
}

func TestTheJudgeReadsOnlyOneCarriageReturn(t *testing.T) {
	for end, want := range map[string]bool{"\n": true, "\r\n": true, "\r\r\n": false} {
		dir := cleanFleet.with(planFile, strings.ReplaceAll(cleanFleet[planFile], "\n", end)).write(t)
		assert.Contains(t, runIn(t, dir, "score . plan.csv --json").stdout, fmt.Sprintf(`"judge_valid": %v`, want), "%q", end)
	}
}

func TestFlatCurvesMakeAboutADayInAnySlots(t *testing.T) {
	dir := cleanFleet.with(appFile, "web,1,8,0,0,0,0\nдб,1,8,0,0,0,0\n").with(jobFile, "map,1,1,9,5\nsum,1,1,1,5\n").write(t)
	for minutes, want := range map[int]string{15: "1 slot of 1470 minutes", 60: "1 slot of 1440 minutes", 1440: "1 slot of 1440 minutes"} {
		assert.Contains(t, runIn(t, dir, fmt.Sprint("check . --slot-minutes ", minutes)).stdout, want)
	}
}

func TestCurvesOfAnyLength(t *testing.T) {
	for _, points := range []int{2, 24, 96, 288} {
		curve := strings.Repeat("1|", points-1) + "20"
		dir := folder{
			appFile: "web," + curve + ",8,0,0,0,0\nflat,1,8,0,0,0,0\n", machineFile: "m1,32,64,0,0,0,0\nm2,32,64,0,0,0,0\n",
			instanceFile: "i1,web,\ni2,flat,\n", jobFile: "day,1,1,1,1440,\n",
		}.write(t)
		solved := runIn(t, dir, "solve . --steps 1000 -o plan.csv")
		require.Equal(t, 0, solved.code, solved.stderr)
		assert.NotContains(t, solved.stderr, "warning")
		// All on one machine, which is above the CPU target for one slot.
		assert.Contains(t, runIn(t, dir, "score . plan.csv").stdout, fmt.Sprintf("cost             %.6f", 1+3*0.2062302494/float64(points)))

		short := runIn(t, dir, fmt.Sprintf("check . --slot-minutes %d", 1440/points-1))
		assert.Equal(t, 1, short.code)
		assert.Contains(t, short.stderr, fmt.Sprintf("the day has %d", 1440-points))
	}
}

func TestOtherUnitsGiveAPlanAsGood(t *testing.T) {
	cost := func(perCore, perGigabyte model.Amount) float64 {
		p := generate.Fleet(100, 1)
		p.Machines[0].Capacity[model.Memory] = 4096 * model.One
		for r, factor := range []model.Amount{model.CPU: perCore, model.Memory: perGigabyte} {
			for m := range p.Machines {
				p.Machines[m].Capacity[r] *= factor
			}
			for _, app := range p.Apps {
				for slot := range app.Demand[r] {
					app.Demand[r][slot] *= factor
				}
			}
		}
		for k := range p.Tasks {
			p.Tasks[k].CPU *= perCore
			p.Tasks[k].Memory *= perGigabyte
		}
		tables, err := p.Tables()
		require.NoError(t, err)
		fleet := folder{}
		for name, text := range tables {
			fleet[name] = string(text)
		}
		var result struct{ Cost float64 }
		require.NoError(t, json.Unmarshal([]byte(runIn(t, fleet.write(t), "solve . --steps 2000000 --threads 1 -o plan.csv --json").stdout), &result))
		return result.Cost
	}
	assert.InEpsilon(t, cost(1, 1), cost(1000, 1024), 0.03)
}
