package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"maps"
	"strconv"

	"github.com/gocarina/gocsv"
)

// Tables is the text of files, by their published names.
type Tables map[string][]byte

// Tables returns all of the fleet's.
func (p *Problem) Tables() (Tables, error) {
	tables, err := p.AppTables()
	more, otherErr := p.ClusterTables()
	maps.Copy(tables, more)
	return tables, errors.Join(err, otherErr)
}

// AppTables returns the apps and their rules, which several clusters may share.
func (p *Problem) AppTables() (Tables, error) {
	var apps []appRow
	for _, a := range p.WithDefaults().Apps {
		d := a.Demand
		apps = append(apps, appRow{name(a.Name), d[CPU], d[Memory], demand(d[Disk][0]), demand(d[P][0]), demand(d[M][0]), demand(d[PM][0])})
	}
	var rules []ruleRow
	for _, r := range p.Rules {
		rules = append(rules, ruleRow{name(p.Apps[r.A].Name), name(p.Apps[r.B].Name), whole(r.K)})
	}
	tables := Tables{}
	return tables, errors.Join(tables.add(appsTable, apps), tables.add(rulesTable, rules))
}

// ClusterTables returns the others.
func (p *Problem) ClusterTables() (Tables, error) {
	var machines []machineRow
	for _, m := range p.Machines {
		c := m.Capacity
		machines = append(machines, machineRow{name(m.Name),
			capacity(c[CPU]), capacity(c[Memory]), capacity(c[Disk]), capacity(c[P]), capacity(c[M]), capacity(c[PM])})
	}
	instances, err := p.InstanceTable()
	tables := Tables{stems[instancesTable] + ".csv": instances}
	if len(p.Labels) > 0 {
		err = errors.Join(err, tables.add(labelsTable, p.labelRecords()))
	}
	return tables, errors.Join(err, tables.add(machinesTable, machines), tables.add(jobsTable, p.taskRecords()))
}

// add takes structs or records.
func (t Tables) add(table int, rows any) (err error) {
	var text bytes.Buffer
	if records, loose := rows.([][]string); loose {
		err = csv.NewWriter(&text).WriteAll(records)
	} else {
		err = gocsv.MarshalWithoutHeaders(rows, &text)
	}
	t[stems[table]+".csv"] = text.Bytes()
	return err
}

// Under names the files so that they call for these rules.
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

// InstanceTable returns the text of that file alone.
func (p *Problem) InstanceTable() ([]byte, error) {
	if len(p.Instances) == 0 { // an empty file would pass for a failed export
		return []byte(instanceTable.form() + "\n"), nil
	}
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
		fields := []string{asCell(t.Name), t.CPU.String(), t.Memory.String(), strconv.Itoa(t.Count), strconv.Itoa(t.Minutes)}
		for _, before := range t.After {
			fields = append(fields, asCell(p.Tasks[before].Name))
		}
		if len(t.After) == 0 {
			fields = append(fields, "")
		}
		rows = append(rows, fields)
	}
	return rows
}
