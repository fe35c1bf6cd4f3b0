package model

import (
	"slices"

	"place/internal/table"
)

// Export is another instance table for a fleet's apps and machines: a later state, or a wanted one.
type Export struct {
	Instances []Instance

	// Strangers are the rows that name an app or a machine that the fleet lacks. Instances leaves them out.
	Strangers []Stranger

	path  string
	lines []int
}

// Stranger is a row of an Export that names an unknown app or machine.
type Stranger struct {
	Machine MachineID // NoMachine if it is unknown, or the instance is unplaced
	*InputError
}

// ReadExport reads an instance table against p's apps and machines. For isLost see Files.
func ReadExport(path string, p *Problem, isLost func(machine string) bool) (*Export, error) {
	t := table.Read(path, instanceSchema, table.StructDecoder[instanceRow]())
	e, errs := &Export{path: path}, t.Errors
	instances := t.NewIDs("instance", &errs)
	apps, machines := p.appIndex(), p.machineIndex()
	t.CheckTitles(&errs, apps, machines)
	for _, r := range t.Rows {
		f, home := r.Value, NoMachine
		instances.Define(f.Name, r.At)
		addUnknown := func(field, id string) {
			e.Strangers = append(e.Strangers, Stranger{home, r.At.Errorf(field, "the fleet has no %s %s", field, table.Quote(id))})
		}
		if f.isPlaced() && !isLost(string(f.Machine)) {
			m, known := machines.Find(string(f.Machine))
			if !known {
				addUnknown("machine", string(f.Machine))
				continue
			}
			home = MachineID(m)
		}
		if app, known := apps.Find(string(f.App)); known {
			e.Instances, e.lines = append(e.Instances, Instance{Name: string(f.Name), App: AppID(app), Home: home}), append(e.lines, r.At.Line)
		} else {
			addUnknown("app", string(f.App))
		}
	}
	found := slices.Clone(errs)
	for _, row := range e.Strangers[:min(len(e.Strangers), table.MaxErrors)] {
		found = append(found, row.InputError)
	}
	if cause := checkKind(&t.File, found); cause != nil {
		return nil, cause
	}
	return e, errs.Err()
}

// Targets is where the export has each of p's instances. It must list exactly those, all placed.
func (e *Export) Targets(p *Problem) ([]MachineID, error) {
	var errs table.Errors
	for _, s := range e.Strangers {
		errs.Addf(table.Position{File: e.path, Line: s.Line}, s.Field, "%s: correct it", s.Cause)
	}
	if len(errs) > 0 { // stop here, or their instances would be reported again as missing
		return nil, errs.Err()
	}
	ids := p.instanceIndex()
	targets, listed := slices.Repeat([]MachineID{NoMachine}, len(p.Instances)), make([]bool, len(p.Instances))
	for k, inst := range e.Instances {
		at := table.Position{File: e.path, Line: e.lines[k]}
		i, known := ids.Find(inst.Name)
		switch {
		case !known:
			errs.Addf(at, "instance", "unknown instance %s: correct it, or add it to the fleet without a machine", table.Quote(inst.Name))
			continue
		case inst.App != p.Instances[i].App:
			errs.Addf(at, "app", "%s is of %s in the fleet: correct one of the files", table.Quote(inst.Name), table.Quote(p.Apps[p.Instances[i].App].Name))
		case inst.Home == NoMachine:
			errs.Addf(at, "machine", "it is empty or lost: name the machine that %s should end on", table.Quote(inst.Name))
		}
		targets[i], listed[i] = inst.Home, true
	}
	for i, inst := range p.Instances {
		if !listed[i] {
			errs.Addf(table.Position{File: e.path}, "", "it has no row for %s: list every instance, those that stay too", table.Quote(inst.Name))
		}
	}
	return targets, errs.Err()
}
