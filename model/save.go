package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gocarina/gocsv"

	"place/internal/table"
)

// Tables is the text of files, by their published names.
type Tables map[string][]byte

// Tables returns all of the fleet's tables.
func (p *Problem) Tables() (Tables, error) {
	tables, err := p.AppTables()
	more, otherErr := p.ClusterTables()
	maps.Copy(tables, more)
	return tables, errors.Join(err, otherErr)
}

// AppTables returns the apps and their rules, which several clusters may share.
func (p *Problem) AppTables() (Tables, error) {
	p = p.WithDefaults()
	apps, err := p.resourceHeader(appSchema)
	if err != nil {
		return Tables{}, err
	}
	for _, a := range p.Apps {
		fields := []string{table.EscapeFormula(a.Name)}
		for r, d := range p.Dimensions {
			fields = append(fields, table.FormatCurve(a.Demand[r], d.Unit.cell))
		}
		apps = append(apps, fields)
	}
	var rules []ruleRow
	for _, r := range p.Rules {
		rules = append(rules, ruleRow{table.ID(p.Apps[r.A].Name), table.ID(p.Apps[r.B].Name), table.Whole(r.K)})
	}
	tables := Tables{}
	return tables, errors.Join(tables.add(appsTable, apps), tables.add(rulesTable, rules))
}

// ClusterTables returns the machines, their labels, the instances and the jobs.
func (p *Problem) ClusterTables() (Tables, error) {
	p = p.WithDefaults()
	machines, err := p.machineRecords()
	if err != nil {
		return Tables{}, err
	}
	instances, err := p.InstanceTable()
	tables := Tables{stems[instancesTable] + ".csv": instances}
	if len(p.Labels) > 0 {
		err = errors.Join(err, tables.add(labelsTable, p.labelRecords()))
	}
	return tables, errors.Join(err, tables.add(machinesTable, machines), tables.add(jobsTable, p.taskRecords()))
}

func (p *Problem) machineRecords() ([][]string, error) {
	var more []string
	priced := p.Priced()
	if priced {
		more = append(more, priceColumn.Name())
	}
	rows, err := p.resourceHeader(machineSchema, more...)
	for _, m := range p.Machines {
		fields := []string{table.EscapeFormula(m.Name)}
		for r, d := range p.Dimensions {
			fields = append(fields, d.Unit.cell(m.Capacity[r]))
		}
		if priced {
			fields = append(fields, m.Price.String())
		}
		rows = append(rows, fields)
	}
	return rows, err
}

// resourceHeader returns the header of the app or machine table as its first row, or no row if the table has
// the contest's form. It fails if a problem that was built in memory has a name that would not be read back.
func (p *Problem) resourceHeader(schema table.Schema, more ...string) ([][]string, error) {
	if len(more) == 0 && p.hasContestResources() {
		return nil, nil
	}
	var names []string
	for _, column := range schema.Columns {
		names = append(names, column.Name())
	}
	for _, d := range p.Dimensions[Memory+1:] {
		if priceColumn.IsNamed(d.Name) {
			return nil, fmt.Errorf("the resource %q would be read as the price: rename it", d.Name)
		}
		names = append(names, d.Name)
	}
	names = append(names, more...)
	if _, err := schema.ParseHeader(table.Record{Fields: names, Width: len(names)}); err != nil {
		return nil, fmt.Errorf("cannot write the table of %s: %w", schema.Name, err)
	}
	for k, name := range names {
		names[k] = table.EscapeFormula(name)
	}
	return [][]string{names}, nil
}

// hasContestResources reports whether the resources are the contest's six, in plain numbers, with no curves but cpu and memory.
func (p *Problem) hasContestResources() bool {
	return slices.EqualFunc(p.Dimensions, ContestResources(), func(d Dimension, name string) bool { return d.Name == name && d.Unit == Plain }) &&
		!slices.ContainsFunc(p.Dimensions[Memory+1:], func(d Dimension) bool { return d.Points > 1 })
}

// cell writes an amount exactly, for a table.
func (u Unit) cell(amount Amount) string {
	if u == Bytes {
		return table.FormatSize(amount)
	}
	return amount.String()
}

// add writes rows, a slice of structs or a [][]string, as the table stems[stem].
func (t Tables) add(stem int, rows any) (err error) {
	var text bytes.Buffer
	if records, ok := rows.([][]string); ok {
		err = csv.NewWriter(&text).WriteAll(records)
	} else {
		err = gocsv.MarshalWithoutHeaders(rows, &text)
	}
	t[stems[stem]+".csv"] = text.Bytes()
	return err
}

// Under renames the files so that loading them selects these rules.
func (t Tables) Under(rules RuleSet) Tables {
	if rules.Name != Preliminary().Name {
		return t
	}
	named := Tables{}
	for name, text := range t {
		named[preliminaryPrefix+name] = text
	}
	return named
}

// InstanceTable returns the text of the instance table alone.
func (p *Problem) InstanceTable() ([]byte, error) {
	if len(p.Instances) == 0 { // an empty file would pass for a failed export
		return []byte(instanceSchema.Header() + "\n"), nil
	}
	var text bytes.Buffer
	err := gocsv.MarshalWithoutHeaders(p.instanceRows(), &text)
	return text.Bytes(), err
}

func (p *Problem) instanceRows() []instanceRow {
	rows := make([]instanceRow, len(p.Instances))
	for k, inst := range p.Instances {
		rows[k] = instanceRow{Name: table.ID(inst.Name), App: table.ID(p.Apps[inst.App].Name)}
		if inst.Home != NoMachine {
			rows[k].Machine = table.OptionalID(p.Machines[inst.Home].Name)
		}
	}
	return rows
}

// taskRecords have no fixed width, so no struct describes them.
func (p *Problem) taskRecords() [][]string {
	var rows [][]string
	for _, t := range p.Tasks {
		fields := []string{table.EscapeFormula(t.Name), t.CPU.String(), p.Dimensions[Memory].Unit.cell(t.Memory), strconv.Itoa(t.Count), strconv.Itoa(t.Minutes)}
		for _, before := range t.After {
			fields = append(fields, table.EscapeFormula(p.Tasks[before].Name))
		}
		if len(t.After) == 0 {
			fields = append(fields, "")
		}
		rows = append(rows, fields)
	}
	return rows
}
