package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func edited(name, old, with string) string { return strings.Replace(cleanFleet[name], old, with, 1) }

func repeated(n int, format string) string {
	var text strings.Builder
	for k := range n {
		fmt.Fprintf(&text, format, k)
	}
	return text.String()
}

func TestABadFileGivesItsOneFault(t *testing.T) {
	cut := func(name string) string { return gzipped(t, cleanFleet[name])[:30] }
	var ring strings.Builder
	for k := range 100 {
		fmt.Fprintf(&ring, "t%d,1,1,1,1,t%d\n", k, (k+1)%100)
	}
	for _, c := range [][3]string{
		{appFile, edited(appFile, "|20|", "|NaN|"), `:1: field cpu: point 2: "NaN" is not a number`},
		{appFile, edited(appFile, "100", "Inf"), `:2: field disk: "Inf" is not a number`},
		{appFile, edited(appFile, "8|8|8", "8||8"), ":1: field memory: point 2: it is empty"},
		{appFile, edited(appFile, "15.5|", ""), ":1: field cpu: the curve has 2 points and others have 3"},
		{appFile, cleanFleet[appFile] + "\nweb,1,1,0,0,0,0\n", `:4: field app: "web" is on line 1 too`},
		{appFile, cleanFleet[appFile] + "db,1|1|1,2|", ":3: field disk: it is missing, as the row has 3 of 7 fields"},
		{appFile, cleanFleet[appFile] + "Total,0,24,160,0,0,0\n", `:3: field app: the last row, "Total", looks like`},
		{appFile + ".gz", cut(appFile), ":1: cannot be read: the gzip data is cut short"},
		{appFile + ".gz", cleanFleet[appFile], ": cannot be read: gzip: invalid header"},
		{appFile, gzipped(t, cleanFleet[appFile]), ":1: cannot be read: it is not plain text"},
		{machineFile, edited(machineFile, "32", "3z"), `:1: field cpu: "3z" is not a number`},
		{machineFile, edited(machineFile, "288", "-288"), ":2: field memory: -288 is negative"},
		{machineFile, edited(machineFile, "288", "1e10"), ":2: field memory: 1e10 is above the limit"},
		{machineFile, edited(machineFile, "1440", ""), ":1: field disk: it is empty"},
		{machineFile, edited(machineFile, "32", "0"), ":1: field cpu: the machine has no CPU"},
		{machineFile, edited(machineFile, "32", "0.0000001"), ":1: field cpu: the machine has no CPU"},
		{machineFile, edited(machineFile, "2457,0,0,0", "2,457,0,0,1"), ":2: field 8: the row has 8 fields, not 7"},
		{machineFile, edited(machineFile, "1440", `"1,440"`), `:1: field disk: "1,440" is not a number`},
		{machineFile, "m1;32;64;1,440;0;0;0\n机器2;92;288;2457;0;0;0\n", `:1: field disk: "1,440" could be a decimal or thousands`},
		{machineFile, "m1;32;64;1.440;0;0;0\n机器2;92;288;2457;0;0;0\n", `:1: field disk: "1.440" could be a decimal or thousands`},
		{machineFile, "m1;32,5;64;1.440;0;0;0\n机器2;92;288;2457;0;0;0\n", `:1: field disk: "1.440" could be a decimal or thousands`},
		{machineFile, "m1;32;64;1.440,5;0;0;0\n机器2;92;288;2457;0;0;0\n", `:1: field disk: "1.440,5" is not a number`},
		{machineFile, "machine,cpu,memory,dsk\nm1,32,64,1\n机器2,92,288,1\n", `:1: field disk: the header leaves it out, but apps need it, and the nearest column is "dsk"`},
		{instanceFile, "instance,app,machine,age\ni1,web,m1,1\n", `:1: the header has the unknown column "age"`},
		{instanceFile, "POD   APP   NODE\ni1    web   m1\n", ":1: the columns are aligned with spaces"},
		{instanceFile, "Our pods\npod app node\ni1 web m1\n", ":2: the columns are aligned with spaces"},
		{instanceFile, "i1   web   m1\ni3   web   <none>\n", ":1: the columns are aligned with spaces"},
		{machineFile, "NAME   STATUS   ROLES\nm1     Ready    control-plane,master\n", ":1: the columns are aligned with spaces"},
		{machineFile, "Our  fleet\n" + cleanFleet[machineFile], `:1: the row holds only "Our  fleet"`},
		{labelFile, "NODE   RACK\nm1     east\n", ":1: the columns are aligned with spaces"},
		{targetFile, "POD   APP   NODE\ni1    web   m1\n", ":1: the columns are aligned with spaces"},
		{targetFile, edited(targetFile, "m1", "<none>"), ":2: field machine: it is empty or lost"},
		{machineFile, cleanFleet[machineFile] + "<none>,1,1,1,0,0,0\n", ":3: field machine: <none> stands for no machine"},
		{machineFile, "machine,cpu,memory\nm1,32,64\n机器2,92,288\n", ":1: field disk: the header leaves it out, but apps need it"},
		{machineFile, "host,vcpus,ram,gb,x,y,z\n" + cleanFleet[machineFile], `:1: field cpu: "vcpus" is not a number: write it like 1234.5; or if the row is a header`},
		{machineFile, cleanFleet[machineFile] + "m1,1,1,1,0,0,0\n", `:3: field machine: "m1" is on line 1 too`},
		{machineFile, cleanFleet[machineFile] + "Total,124,352,3897,0,0,0\n", `:3: field machine: the last row, "Total", looks like`},
		{machineFile, cleanFleet[machineFile] + "Summe der Hosts,124,352.5,3897,0,0,0\n", `:3: field machine: the last row, "Summe der Hosts", looks like`},
		{machineFile, cleanFleet[machineFile] + "m3,1,1,0,0,0,0\nCyfanswm,125,353.5,3897,0,0,0\n", `:4: field machine: the last row, "Cyfanswm", looks like`},
		{appFile, "web;1.5|2.25;8;60;0;0;0\nдб;4|4.5;16;1.200;0;0;0\n", `:2: field disk: "1.200" could be a decimal or thousands`},
		{appFile, "web;1,5|2,25;8;60;0;0;0\nдб;4|4,5;16;1,200;0;0;0\n", `:2: field disk: "1,200" could be a decimal or thousands`},
		{machineFile, cleanFleet[machineFile] + "合计,124,352.5,3897,0,0,0\n", `:3: field machine: the last row, "合计", looks like`},
		{machineFile, "m0,32,64,1440,0,0,\n" + headers[machineFile] + "\n" + cleanFleet[machineFile], ":1: the row could be data"},
		{instanceFile, "i0,web\ninstance,app,machine\n", ":1: the row could be data"},
		{instanceFile, "i0,web,NULL\n", `:1: field machine: unknown machine "NULL": if it stands for nothing`},
		{ruleFile, "web;web;0\napp_a,app_b,k\n", ":1: the row could be data"},
		{jobFile, "s,1,1,1,5,\nt,1,1,1,5,\nu,1,1,1,5,\"s,t\"\n", `:3: field predecessors: unknown task "s,t": if these are several`},
		{planFile, cleanFleet[instanceFile], ":1: it looks like a file of instances, not of moves and batches"},
		{targetFile, cleanFleet[planFile], ":1: it looks like a file of moves and batches, not of instances"},
		{machineFile, "Our fleet,,,,,,\n" + cleanFleet[machineFile], `:1: the row holds only "Our fleet"`},
		{appFile, "app,cpu,mem\n", ": it lists no apps"},
		{machineFile, "", ": it lists no machines"},
		{instanceFile, edited(instanceFile, "web", "wbe"), `:1: field app: unknown app "wbe"`},
		{instanceFile, edited(instanceFile, "web", "w\xe9b"), `:1: field app: unknown app "w\xe9b": it is not in UTF-8`},
		{instanceFile, edited(instanceFile, "m1", "m9"), `:1: field machine: unknown machine "m9"`},
		{instanceFile, edited(instanceFile, "i3", "i1"), `:3: field instance: "i1" is on line 1 too`},
		{instanceFile, "i1,web,m1\ni2,web", ":2: field machine: it is missing, as the row has 2 of 3 fields"},
		{instanceFile, "i1,web,\ninstance,app,machine\ni2,web,\n", ":1: the row could be data, but the header is below it"},
		{instanceFile, ",web,m1\n", ":1: field instance: it is empty"},
		{instanceFile, "i\x1b[2J,web,m1\n", `:1: field instance: "i\x1b[2J" holds a control character`},
		{instanceFile, "i1,web,m1\ni2,\"web,m1\n", ":2: a quotation mark is out of place"},
		{ruleFile, "web,дб,0\nweb,дб,1\n", ":2: field app_b: the pair web,дб is on line 1 too"},
		{ruleFile, "web,db,0\n", `:1: field app_b: unknown app "db"`},
		{ruleFile, "web,дб,3.9\n", ":1: field k: 3.9 has a fraction"},
		{jobFile, edited(jobFile, ",13,", ",1.5,"), ":2: field count: 1.5 has a fraction"},
		{jobFile, "t,1,1,0,5,\n", ":1: field count: it is 0"},
		{jobFile, "t,1,1,1,5,\nt,1,1,1,5,\n", `:2: field task: "t" is on line 1 too`},
		{jobFile, "t,1,1,1,5,u\n", `:1: field predecessors: unknown task "u"`},
		{jobFile, "s,1,1,1,5,t\nt,1,1,1,5,u\nu,1,1,1,5,t\n", ":2: field predecessors: a cycle (t waits for u waits for t)"},
		{jobFile, ring.String(), ":1: field predecessors: a cycle (t0 waits for t1 waits for t2 "},
		{jobFile, "t,1e9,1,1e6,5,\n", ": field cpu: the tasks' use adds up to more than the limit"},
		{labelFile, cleanFleet[labelFile] + "m1,north\n", `:4: field machine: "m1" is on line 2 too`},
		{labelFile, "m1,east\nmachine,rack\n", ":1: it has no header"},
		{labelFile + ".gz", cut(labelFile), ":"},
		{planFile + ".gz", cut(planFile), ":"},
		{targetFile + ".gz", cut(targetFile), ":"},
		{targetFile, edited(targetFile, "m1", "m9"), `:2: field machine: the fleet has no machine "m9"`},
	} {
		result := runIn(t, cleanFleet.with(c[0], c[1]).write(t), readerOf(c[0]))
		_, fault, _ := strings.Cut(result.stderr, "place: ")
		assert.Equal(t, 2, result.code, c[2])
		assert.Contains(t, fault, c[0]+c[2])
		assert.Equal(t, 1, strings.Count(fault, "\n"), fault)
		assert.Empty(t, result.stdout)
	}
}

func TestAFailedExportIsNoEmptyFleet(t *testing.T) {
	fleet := cleanFleet.with(appFile, cleanFleet[appFile]+repeated(20, "a%d,1,1,0,0,0,0\n"))
	result := runIn(t, fleet.with(instanceFile, "").write(t), "check .")
	assert.Equal(t, 2, result.code)
	assert.Contains(t, result.stderr, instanceFile+": it is empty, though there are 22 apps")

	result = runIn(t, fleet.with(instanceFile, headers[instanceFile]).write(t), "check .")
	assert.Equal(t, 0, result.code)
	assert.Contains(t, result.stderr, "warning: instance_deploy.csv lists no instances")
}

func TestABadLineInAPlanIsNeverSkipped(t *testing.T) {
	const header = "\nround,instance,machine\n"
	for first, want := range map[string]string{
		"l,i1,m1\n":           `field round: "l" is not a number`,
		"l,i1,m1" + header:    `field round: "l" is not a number`,
		"1,I1,M1" + header:    `field instance: unknown instance "I1"`,
		"1;i1;m1" + header:    "the line has the wrong number of fields",
		`1,i"1,m1` + header:   "a quotation mark is out of place",
		"7-1,m1,0" + header:   "field count: it is missing",
		"1   i1   m1\n":       "the columns are aligned with spaces",
		"Moves for tonight\n": "the line has the wrong number of fields",
	} {
		result := runIn(t, cleanFleet.with(planFile, first+cleanFleet[planFile]).write(t), readerOf(planFile))
		assert.Equal(t, 1, result.code, first)
		assert.Contains(t, result.stdout, "line 1: "+want)
	}
}

func TestOneRunReportsTheFaultsOfAllTables(t *testing.T) {
	fleet := cleanFleet.with(appFile, edited(appFile, "60,0", "x,-1")).with(ruleFile, "web,nope,1\n").with(jobFile, "t,y,1,1,1,\nu,1,1,1,1,t,v\n")
	result := runIn(t, fleet.write(t), "solve . -o out.csv")
	assert.Regexp(t, `place: app_resources.csv:1: field disk.*\n.*:1: field p.*\napp_interference.csv:1: field app_b.*\njob_info.csv:1: field cpu.*\n.*:2: .*"v".*\n$`, result.stderr)

	result = runIn(t, cleanFleet.with(instanceFile, repeated(100, "i%d,nope,\n")).write(t), "check .")
	assert.Equal(t, 20, strings.Count(result.stderr, "unknown app"))
	assert.Contains(t, result.stderr, "stopped at 20 problems")
}

func TestFilesInTheWrongOrder(t *testing.T) {
	flags := map[string]string{appFile: "apps", machineFile: "machines", instanceFile: "instances", ruleFile: "interference", jobFile: "jobs"}
	flat := cleanFleet.with(appFile, "web,15,8,60,0,0,0\nдб,4,16,100,0,0,0\n")
	headed := folder{}
	for name := range flags {
		headed[name] = headers[name] + "\n" + cleanFleet[name]
	}
	for _, fleet := range []folder{cleanFleet, flat, headed} {
		dir := fleet.write(t)
		for a := range flags {
			for b := range flags {
				if a < b {
					result := runIn(t, dir, fmt.Sprintf("check . --%s %s --%s %s", flags[a], b, flags[b], a))
					assert.Equal(t, 2, result.code, "%s and %s", a, b)
					assert.Regexp(t, `place: .*check the order`, result.stderr, "%s and %s", a, b)
				}
			}
		}
	}
	result := runIn(t, cleanFleet.write(t), "score plan.csv .")
	assert.Equal(t, 2, result.code)
	assert.Contains(t, result.stderr, "the arguments are in the wrong order")
}

func TestAFleetWithNoSolutionExits1WithTheReason(t *testing.T) {
	for _, c := range [][3]string{
		{appFile, edited(appFile, "|20|", "|93|"), "instance i1 of web fits no machine: it needs 93 cpu, and the largest has 92"},
		{machineFile, "m1,32,64,50,0,0,0\n机器2,16,288,2457,0,0,0\n", "instance i1 of web fits no machine: none has all of 20 cpu, 8 memory, 60 disk"},
		{jobFile, "t,1,289,1,5,\n", "task t fits no machine: it needs 289 memory"},
		{jobFile, "t,1,1,1,1435,\nu,1,1,1,6,t\n", "task u and the chain that it waits for take 1441 minutes, and the day has 1440"},
		{instanceFile, repeated(23, "i%d,дб,\n"), "the instances need 368 memory at their peak, and all machines together have 352.5"},
		{jobFile, "t,1,1,100,1440,\n", "instances and jobs need 129.3333333 cpu on average"},
	} {
		dir := cleanFleet.with(c[0], c[1]).write(t)
		for _, line := range []string{"check .", "solve . --time 1h -o out.csv", "bound ."} {
			result := runIn(t, dir, line)
			assert.Equal(t, 1, result.code, line)
			assert.Contains(t, result.stderr, c[2])
		}
	}
}

func TestPastALimit(t *testing.T) {
	const mebibyte = 1 << 20
	rows := func(n int) string { return strings.Repeat("x\n", n) }
	curve := func(points int) string { return "long," + strings.Repeat("1|", points-1) + "1,1,0,0,0,0\n" }
	for _, c := range [][3]string{
		{machineFile, rows(250_001), ":250001: there are more machines than the limit of 250000"},
		{appFile, rows(500_001), ":500001: there are more apps than the limit of 500000"},
		{instanceFile, "instance,app,machine\n\n" + rows(2_500_001), ":2500003: there are more instances than the limit of 2500000"},
		{ruleFile, rows(5_000_001), ":5000001: there are more interference rules than the limit"},
		{jobFile, rows(500_001), ":500001: there are more tasks than the limit of 500000"},
		{jobFile, "t,0,0,30000001,1,\n", ": field count: the counts add up to 30000001, above the limit"},
		{appFile, curve(2881), ":1: field cpu: the curve has 2881 points, above the limit of 2880"},
		{appFile, curve(2880) + repeated(18_000, "a%d,1,1,0,0,0,0\n"), ": 18001 rows times 2 curves of 2880 points is above the limit"},
		{labelFile, "machine" + repeated(101, ",l%d") + "\n", ":1: there are more labels than the limit of 100"},
		{labelFile, "machine,rack\n" + rows(1_000_001), ":1000002: there are more rows than the limit"},
		{instanceFile, "i1,web,m1\n" + strings.Repeat(",", 5*mebibyte), ":2: the row is above the limit of 4 MiB"},
		{planFile, "1,i1,m1\n\"" + rows(3*mebibyte), ":2: the row is above the limit of 4 MiB"},
		{jobFile + ".gz", strings.Repeat(gzipped(t, strings.Repeat("\n", mebibyte)), 1025), ": cannot be read: it is above the limit of 1024 MiB"},
	} {
		result := runIn(t, cleanFleet.with(c[0], c[1]).write(t), readerOf(c[0]))
		assert.Equal(t, 2, result.code, c[2])
		assert.Contains(t, result.stderr, c[0]+c[2])
	}
	dir := cleanFleet.write(t)
	assert.Contains(t, runIn(t, dir, "check . --slot-minutes 14881").stderr, "the day must last from 1 to 44640 minutes")
	require.NoError(t, os.Truncate(filepath.Join(dir, planFile), 1<<30+1))
	assert.Contains(t, runIn(t, dir, readerOf(planFile)).stderr, "above the limit of 1024 MiB")
}
