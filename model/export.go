package model

import "slices"

// Export is another instance table for a fleet's apps and machines: a later state, or a wanted one.
type Export struct {
	Instances []Instance

	path  string
	lines []int
}

// ReadExport reads one. An instance on a Lost machine is unplaced; for isLost see Files.
func ReadExport(path string, p *Problem, isLost func(machine string) bool) (*Export, error) {
	var s sheet[instanceRow]
	s.read(path, instanceTable)
	l := loader{p: &Problem{}, isLost: isLost}
	l.apps, l.machines = l.newIDs("app", "the table of apps", 0), l.newIDs("machine", "the table of machines", 0)
	for _, app := range p.Apps {
		l.apps.define(name(app.Name), place{})
	}
	for _, m := range p.Machines {
		l.machines.define(name(m.Name), place{})
	}
	l.loadInstances(s)
	e := &Export{Instances: l.p.Instances, path: path}
	for _, r := range s.rows {
		e.lines = append(e.lines, r.at.line)
	}
	return e, l.faults.err()
}

// Targets is where the export has each of p's instances. It must list exactly those, all placed.
func (e *Export) Targets(p *Problem) ([]MachineID, error) {
	var faults faults
	ids := indexOf(p.Instances, func(i Instance) string { return i.Name })
	targets, listed := slices.Repeat([]MachineID{NoMachine}, len(p.Instances)), make([]bool, len(p.Instances))
	for k, inst := range e.Instances {
		at := place{e.path, e.lines[k]}
		i, known := ids[inst.Name]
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
