package model

// table describes one of the input files. Its columns are the fields of its row type, in order.
type table struct {
	name      string // of its rows
	most      int    // rows
	columns   []column
	tail      *column // any number of these may follow
	hasCurves bool
}

type column struct {
	names    []string // as a header may spell it; messages use the first
	numeric  bool
	optional bool // a header may leave it out, which means 0
}

func textColumn(names ...string) column   { return column{names: names} }
func numberColumn(names ...string) column { return column{names: names, numeric: true} }

func resourceColumns(id column) []column {
	columns := []column{id, numberColumn("cpu", "cores"), numberColumn("memory", "mem")}
	for r := Disk; r < Resources; r++ {
		columns = append(columns, column{names: []string{r.String()}, numeric: true, optional: true})
	}
	return columns
}

var appTable = table{name: "apps", most: maxApps, hasCurves: true, columns: resourceColumns(textColumn("app", "id", "name"))}

type appRow struct {
	Name           name
	CPU, Memory    curve
	Disk, P, M, PM demand
}

var machineTable = table{name: "machines", most: MaxMachines, columns: resourceColumns(textColumn("machine", "id", "name"))}

type machineRow struct {
	Name                        name
	CPU, Memory, Disk, P, M, PM capacity
}

var instanceTable = table{name: "instances", most: maxInstances, columns: []column{
	textColumn("instance", "inst", "id", "name"), textColumn("app"), textColumn("machine"),
}}

type instanceRow struct {
	Name, App name
	Machine   optionalName
}

var ruleTable = table{name: "interference rules", most: maxRules, columns: []column{
	textColumn("app_a", "a"), textColumn("app_b", "b"), numberColumn("k", "limit", "max"),
}}

type ruleRow struct {
	A, B name
	K    whole
}

var taskTable = table{
	name: "tasks", most: maxTasks,
	columns: []column{
		textColumn("task", "id", "name"), numberColumn("cpu", "cores"), numberColumn("memory", "mem"),
		numberColumn("count", "instances"), numberColumn("minutes", "duration"),
	},
	tail: new(textColumn("predecessors", "predecessor", "after", "depends_on", "deps")),
}

type taskRow struct {
	Name           name
	CPU, Memory    demand
	Count, Minutes whole
}

// A plan's kinds of line differ in width.
const (
	sequenceFields = 2
	moveFields     = 3
	batchFields    = 4
)

const planRows = "moves and batches"

// planTables are those kinds, by width.
var planTables = [...]table{
	sequenceFields: {name: planRows, columns: []column{textColumn("instance", "inst"), textColumn("machine")}},
	moveFields:     {name: planRows, columns: []column{numberColumn("round"), textColumn("instance", "inst"), textColumn("machine")}},
	batchFields:    {name: planRows, columns: []column{textColumn("task"), textColumn("machine"), numberColumn("start"), numberColumn("count")}},
}
