package model

import "place/internal/table"

// Each schema's columns are the fields of its row type, in order.

type (
	demand   = table.RoundedUp   // so that a plan never needs more than it was checked for
	capacity = table.RoundedDown // for the same reason
	curve    []Amount            // of demands
)

func (c *curve) UnmarshalCSV(text string) (err error) {
	*c, err = table.ParseCurve(text, curveLimit)
	return err
}

func (c curve) MarshalCSV() (string, error) { return table.FormatCurve(c), nil }

func resourceColumns(id table.Column) []table.Column {
	columns := []table.Column{id, table.NumberColumn("cpu", "cores"), table.NumberColumn("memory", "mem")}
	for _, name := range ContestResources()[Memory+1:] {
		columns = append(columns, table.Column{Names: []string{name}, Numeric: true, Optional: true})
	}
	return columns
}

var appSchema = table.Schema{
	Name: "apps", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(maxApps), CheckText: checkPointsInText,
	Columns: resourceColumns(table.TextColumn("app", "id", "name")),
}

type appRow struct {
	Name           table.ID
	CPU, Memory    curve
	Disk, P, M, PM demand
}

var machineSchema = table.Schema{
	Name: "machines", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(MaxMachines),
	Columns: resourceColumns(table.TextColumn("machine", "id", "name")),
}

type machineRow struct {
	Name                        table.ID
	CPU, Memory, Disk, P, M, PM capacity
}

var instanceSchema = table.Schema{
	Name: "instances", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(maxInstances),
	Columns: []table.Column{
		table.TextColumn("instance", "inst", "id", "name"), table.TextColumn("app"), table.TextColumn("machine"),
	},
}

type instanceRow struct {
	Name, App table.ID
	Machine   table.OptionalID
}

var ruleSchema = table.Schema{
	Name: "interference rules", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(maxRules),
	Columns: []table.Column{
		table.TextColumn("app_a", "a"), table.TextColumn("app_b", "b"), table.NumberColumn("k", "limit", "max"),
	},
}

type ruleRow struct {
	A, B table.ID
	K    table.Whole
}

var taskSchema = table.Schema{
	Name: "tasks", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(maxTasks), MaxTailCells: linkLimit,
	Columns: []table.Column{
		table.TextColumn("task", "id", "name"), table.NumberColumn("cpu", "cores"), table.NumberColumn("memory", "mem"),
		table.NumberColumn("count", "instances"), table.NumberColumn("minutes", "duration"),
	},
	Tail: new(table.TextColumn("predecessors", "predecessor", "after", "depends_on", "deps")),
}

type taskRow struct {
	Name           table.ID
	CPU, Memory    demand
	Count, Minutes table.Whole
}

// A plan's file has three kinds of row, which differ in their number of fields.
const (
	sequenceFields = 2
	moveFields     = 3
	batchFields    = 4
)

const planRowsName = "moves and batches"

// planSchemas describes those kinds, by their number of fields.
var planSchemas = [...]table.Schema{
	sequenceFields: {Name: planRowsName, Columns: []table.Column{table.TextColumn("instance", "inst"), table.TextColumn("machine")}},
	moveFields:     {Name: planRowsName, Columns: []table.Column{table.NumberColumn("round"), table.TextColumn("instance", "inst"), table.TextColumn("machine")}},
	batchFields:    {Name: planRowsName, Columns: []table.Column{table.TextColumn("task"), table.TextColumn("machine"), table.NumberColumn("start"), table.NumberColumn("count")}},
}
