package model

import "slices"

// Export is another instance table for a fleet's apps and machines: a later state, or a wanted one.
type Export struct {
	Instances []Instance

	// Strangers are the rows that name an app or a machine that the fleet lacks. Instances leaves them out.
	Strangers []Stranger

	path  string
	lines []int
}

// Stranger is a row of an Export.
type Stranger struct {
	Machine MachineID // NoMachine if it is unknown, or the instance is unplaced
	*InputError
}

// ReadExport reads one. For isLost see Files.
func ReadExport(path string, p *Problem, isLost func(machine string) bool) (*Export, error) {
	var s sheet[instanceRow]
	s.read(path, instanceTable)
	e, l := &Export{path: path}, loader{faults: s.faults}
	instances := l.newIDs("instance", &s.tableReader, len(s.rows))
	apps, machines := p.appIndex(), p.machineIndex()
	l.faults.checkTitles(s.titles, apps, machines)
	for _, r := range s.rows {
		f, home := r.fields, NoMachine
		instances.define(f.Name, r.at)
		stranger := func(field, id string) {
			e.Strangers = append(e.Strangers, Stranger{home, &InputError{path, r.at.line, field, "the fleet has no " + field + " " + quote(id)}})
		}
		if f.Machine != "" && !isLost(string(f.Machine)) {
			m, known := machines.find(string(f.Machine))
			if !known {
				stranger("machine", string(f.Machine))
				continue
			}
			home = MachineID(m)
		}
		if app, known := apps.find(string(f.App)); known {
			e.Instances, e.lines = append(e.Instances, Instance{Name: string(f.Name), App: AppID(app), Home: home}), append(e.lines, r.at.line)
		} else {
			stranger("app", string(f.App))
		}
	}
	found := slices.Clone(l.faults)
	for _, stranger := range e.Strangers[:min(len(e.Strangers), maxFaults)] {
		found = append(found, stranger.InputError)
	}
	if cause := s.mistaken(found); cause != nil {
		return nil, cause
	}
	return e, l.faults.err()
}

// Targets is where the export has each of p's instances. It must list exactly those, all placed.
func (e *Export) Targets(p *Problem) ([]MachineID, error) {
	var faults faults
	for _, s := range e.Strangers {
		faults.add(place{e.path, s.Line}, s.Field, "%s: correct it", s.Cause)
	}
	if len(faults) > 0 { // or their instances would show again as missing
		return nil, faults.err()
	}
	ids := p.instanceIndex()
	targets, listed := slices.Repeat([]MachineID{NoMachine}, len(p.Instances)), make([]bool, len(p.Instances))
	for k, inst := range e.Instances {
		at := place{e.path, e.lines[k]}
		i, known := ids.find(inst.Name)
		switch {
		case !known:
			faults.add(at, "instance", "unknown instance %s: correct it, or add it to the fleet without a machine", quote(inst.Name))
			continue
		case inst.App != p.Instances[i].App:
			faults.add(at, "app", "%s is of %s in the fleet: correct one of the files", quote(inst.Name), quote(p.Apps[p.Instances[i].App].Name))
		case inst.Home == NoMachine:
			faults.add(at, "machine", "it is empty or lost: name the machine that %s should end on", quote(inst.Name))
		}
		targets[i], listed[i] = inst.Home, true
	}
	for i, inst := range p.Instances {
		if !listed[i] {
			faults.add(place{file: e.path}, "", "it has no row for %s: list every instance, those that stay too", quote(inst.Name))
		}
	}
	return targets, faults.err()
}
