package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strconv"

	"github.com/gocarina/gocsv"
)

// Tables returns the text of the fleet's files, by their published names.
func (p *Problem) Tables() (map[string][]byte, error) {
	var apps []appRow
	for _, a := range p.Apps {
		d := a.Demand
		apps = append(apps, appRow{name(a.Name), d[CPU], d[Memory], demand(d[Disk][0]), demand(d[P][0]), demand(d[M][0]), demand(d[PM][0])})
	}
	var machines []machineRow
	for _, m := range p.Machines {
		c := m.Capacity
		machines = append(machines, machineRow{name(m.Name),
			capacity(c[CPU]), capacity(c[Memory]), capacity(c[Disk]), capacity(c[P]), capacity(c[M]), capacity(c[PM])})
	}
	var rules []ruleRow
	for _, r := range p.Rules {
		rules = append(rules, ruleRow{name(p.Apps[r.A].Name), name(p.Apps[r.B].Name), whole(r.K)})
	}

	tables := map[string][]byte{}
	var failed error
	for k, rows := range []any{apps, machines, p.instanceRows(), rules} {
		var text bytes.Buffer
		failed = errors.Join(failed, gocsv.MarshalWithoutHeaders(rows, &text))
		tables[stems[k]+".csv"] = text.Bytes()
	}
	loose := map[int][][]string{jobsTable: p.taskRecords()}
	if len(p.Labels) > 0 {
		loose[labelsTable] = p.labelRecords()
	}
	for k, rows := range loose {
		var text bytes.Buffer
		failed = errors.Join(failed, csv.NewWriter(&text).WriteAll(rows))
		tables[stems[k]+".csv"] = text.Bytes()
	}
	return tables, failed
}

// InstanceTable returns the text of that file alone.
func (p *Problem) InstanceTable() ([]byte, error) {
	var text bytes.Buffer
	err := gocsv.MarshalWithoutHeaders(p.instanceRows(), &text)
	return text.Bytes(), err
}

func (p *Problem) instanceRows() []instanceRow {
	rows := make([]instanceRow, len(p.Instances))
	for k, inst := range p.Instances {
		rows[k] = instanceRow{Name: name(inst.Name), App: name(p.Apps[inst.App].Name)}
		if inst.Home != NoMachine {
			rows[k].Machine = optionalName(p.Machines[inst.Home].Name)
		}
	}
	return rows
}

// taskRecords have no fixed width, so no struct describes them.
func (p *Problem) taskRecords() [][]string {
	var rows [][]string
	for _, t := range p.Tasks {
		fields := []string{t.Name, t.CPU.String(), t.Memory.String(), strconv.Itoa(t.Count), strconv.Itoa(t.Minutes)}
		for _, before := range t.After {
			fields = append(fields, p.Tasks[before].Name)
		}
		if len(t.After) == 0 {
			fields = append(fields, "")
		}
		rows = append(rows, fields)
	}
	return rows
}
