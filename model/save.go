package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"maps"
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
	var apps []appRow
	for _, a := range p.WithDefaults().Apps {
		d := padded(a.Demand, 6)
		for r := range d {
			d[r] = padded(d[r], 1)
		}
		apps = append(apps, appRow{table.ID(a.Name), d[CPU], d[Memory], demand(d[2][0]), demand(d[3][0]), demand(d[4][0]), demand(d[5][0])})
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
	var machines []machineRow
	for _, m := range p.Machines {
		c := padded(m.Capacity, 6)
		machines = append(machines, machineRow{table.ID(m.Name),
			capacity(c[CPU]), capacity(c[Memory]), capacity(c[2]), capacity(c[3]), capacity(c[4]), capacity(c[5])})
	}
	instances, err := p.InstanceTable()
	tables := Tables{stems[instancesTable] + ".csv": instances}
	if len(p.Labels) > 0 {
		err = errors.Join(err, tables.add(labelsTable, p.labelRecords()))
	}
	return tables, errors.Join(err, tables.add(machinesTable, machines), tables.add(jobsTable, p.taskRecords()))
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
		fields := []string{table.EscapeFormula(t.Name), t.CPU.String(), t.Memory.String(), strconv.Itoa(t.Count), strconv.Itoa(t.Minutes)}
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
