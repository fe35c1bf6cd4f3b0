package model

import (
	"fmt"
	"slices"

	"place/internal/table"
)

// Demands are rounded up and capacities down, so that a plan never needs more than it was checked for.

// The app, machine and task tables start with these columns.
const (
	idColumn = iota
	cpuColumn
	memoryColumn
)

func withCPUAndMemory(id table.Column, more ...table.Column) []table.Column {
	return append([]table.Column{id, table.NumberColumn("cpu", "cores"), table.SizeColumn("memory", "mem")}, more...)
}

// resourceExtras lets a header name any further resources, beside the known columns.
func resourceExtras(ifText string, known ...table.Column) *table.Extras {
	return &table.Extras{
		Default: ContestResources()[Memory+1:], Known: known, IfText: ifText,
		MaxColumns: table.Limit{Max: 1 + MaxResources + len(known), Advice: fmt.Sprintf("keep at most %d resources", MaxResources)},
	}
}

// What a header may call a machine or an instance, in any table.
var (
	machineColumn  = table.TextColumn("machine", "node", "host")
	instanceColumn = table.TextColumn("instance", "inst", "pod", "vm")
)

// ownID adds the names that a column has only in the table that defines its ids.
func ownID(c table.Column) table.Column {
	return table.TextColumn(slices.Concat(c.Names, []string{"id", "name"})...)
}

var appSchema = table.Schema{
	Name: "apps", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(maxApps), CheckText: checkPointsInText,
	Columns: withCPUAndMemory(ownID(table.TextColumn("app"))), Extras: resourceExtras("remove it"),
}

type appRow struct {
	Name   table.ID
	curves [][]Amount // by column, from cpuColumn on
}

func decodeApp(cells *table.Cells) appRow {
	row := appRow{cells.ID(idColumn), make([][]Amount, len(cells.Columns)-cpuColumn)}
	for k := range row.curves {
		row.curves[k] = cells.Curve(cpuColumn+k, curveLimit)
	}
	return row
}

// demand is the curve or single point in a column, which may be absent.
func (row *appRow) demand(column int) []Amount {
	if column == absent {
		return []Amount{0}
	}
	return row.curves[column-cpuColumn]
}

var machineSchema = table.Schema{
	Name: "machines", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(MaxMachines),
	Columns: withCPUAndMemory(ownID(machineColumn)), Extras: resourceExtras("move it to "+labelsFile, priceColumn),
}

type machineRow struct {
	Name    table.ID
	amounts []Amount // by column, from cpuColumn on
}

func decodeMachine(cells *table.Cells) machineRow {
	row := machineRow{cells.ID(idColumn), make([]Amount, len(cells.Columns)-cpuColumn)}
	for k := range row.amounts {
		if c := cpuColumn + k; cells.Columns[c].Name() == priceColumn.Name() {
			row.amounts[k] = table.Parse(cells, c, parsePrice)
		} else {
			row.amounts[k] = cells.RoundedDown(c)
		}
	}
	return row
}

// amount is the capacity or price in a column, which may be absent.
func (row *machineRow) amount(column int) Amount {
	if column == absent {
		return 0
	}
	return row.amounts[column-cpuColumn]
}

var instanceSchema = table.Schema{
	Name: "instances", MaxBytes: fileSizeLimit, MaxRows: fleetLimit(maxInstances),
	Columns: []table.Column{ownID(instanceColumn), table.TextColumn("app"), machineColumn},
}

type instanceRow struct {
	Name, App table.ID
	Machine   table.OptionalID
}

func (row *instanceRow) isPlaced() bool { return row.Machine != "" && row.Machine != table.None }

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
	Columns: withCPUAndMemory(ownID(table.TextColumn("task")), table.NumberColumn("count", "instances"), table.NumberColumn("minutes", "duration")),
	Tail:    new(table.TextColumn("predecessors", "predecessor", "after", "depends_on", "deps")),
}

const (
	countColumn = memoryColumn + 1 + iota
	minutesColumn
)

// decodeTask leaves out After, which is in the row's Tail.
func decodeTask(cells *table.Cells) Task {
	return Task{
		Name: string(cells.ID(idColumn)), CPU: cells.RoundedUp(cpuColumn), Memory: cells.RoundedUp(memoryColumn),
		Count: table.Parse(cells, countColumn, table.ParseWhole), Minutes: table.Parse(cells, minutesColumn, table.ParseWhole),
	}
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
	sequenceFields: {Name: planRowsName, Columns: []table.Column{instanceColumn, machineColumn}},
	moveFields:     {Name: planRowsName, Columns: []table.Column{table.NumberColumn("round"), instanceColumn, machineColumn}},
	batchFields:    {Name: planRowsName, Columns: []table.Column{table.TextColumn("task"), machineColumn, table.NumberColumn("start"), table.NumberColumn("count")}},
}
