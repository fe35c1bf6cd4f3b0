package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// DefaultSlotMinutes is how long a point of the contest's curves holds.
	DefaultSlotMinutes = 15
	// DefaultSlots is the length of the contest's curves, and of the day when every curve is flat.
	DefaultSlots = 98
	// MaxSlots allows a point for every minute of two days.
	MaxSlots = 2880
	// MaxMinutes is the longest day: a month.
	MaxMinutes = 31 * 24 * 60

	// maxPoints bounds the apps, and the machines, times the slots: they set the memory needed.
	maxPoints = 100_000_000
	// maxTotal, in whole units, keeps any sum that a plan can make far inside an Amount.
	maxTotal = 2e12
)

// Load reads a fleet. Its error joins an *InputError for each of the first faults.
func Load(files Files, slotMinutes int) (*Problem, error) {
	l := loader{p: &Problem{SlotMinutes: slotMinutes}}
	l.loadApps(files.Apps)
	l.loadMachines(files.Machines)
	// A bad app or machine would show again as an unknown id in every row that names it.
	if len(l.faults) == 0 {
		l.loadInstances(files.Instances)
		l.loadRules(files.Interference)
	}
	l.loadTasks(files.Jobs)
	if len(l.faults) == 0 {
		l.checkTotals(files)
	}
	if err := l.faults.err(); err != nil {
		return nil, err
	}
	if slotMinutes < 1 || slotMinutes > MaxMinutes/l.p.Slots {
		return nil, fmt.Errorf("%d slots of %d minutes: the day must last from 1 to %d minutes", l.p.Slots, slotMinutes, MaxMinutes)
	}
	return l.p, nil
}

type loader struct {
	p              *Problem
	faults         faults
	apps, machines *ids
}

// ids numbers the names in one table.
type ids struct {
	kind, file string
	faults     *faults
	index      map[name]int32
	lines      []int
}

func (l *loader) newIDs(kind, file string) *ids {
	return &ids{kind: kind, file: file, faults: &l.faults, index: map[name]int32{}}
}

func (s *ids) define(id name, at place) {
	if first, seen := s.index[id]; seen {
		s.faults.add(at, s.kind, "%s is on line %d too: keep one of the rows", quote(string(id)), s.lines[first])
	} else {
		s.index[id] = int32(len(s.lines))
	}
	s.lines = append(s.lines, at.line)
}

func (s *ids) find(id name, at place, field string) (int32, bool) {
	k, known := s.index[id]
	if !known {
		s.faults.add(at, field, "unknown %s %s: correct it, or add it to %s", s.kind, quote(string(id)), s.file)
	}
	return k, known
}

func (l *loader) loadApps(path string) {
	l.apps = l.newIDs("app", path)
	rows := readRows[appRow](path, appTable, &l.faults)
	l.p.Slots = commonLength(rows)
	if !l.withinLimit(path, len(rows)) {
		return
	}
	for _, r := range rows {
		f := r.fields
		l.apps.define(f.Name, r.at)
		l.p.Apps = append(l.p.Apps, App{Name: string(f.Name), Demand: [Resources][]Amount{
			l.dayLong(f.CPU, r.at, CPU), l.dayLong(f.Memory, r.at, Memory),
			{Amount(f.Disk)}, {Amount(f.P)}, {Amount(f.M)}, {Amount(f.PM)},
		}})
	}
}

func (l *loader) withinLimit(path string, rows int) bool {
	if rows*l.p.Slots > maxPoints {
		l.faults.add(place{file: path}, "", "%d rows times %d slots is above the limit of %d: split the fleet, or use longer slots",
			rows, l.p.Slots, maxPoints)
	}
	return rows*l.p.Slots <= maxPoints
}

// commonLength goes by the majority, so that a bad first row is blamed and not all the others.
func commonLength(rows []row[appRow]) int {
	votes, common := map[int]int{}, DefaultSlots
	for _, r := range rows {
		for _, points := range []int{len(r.fields.CPU), len(r.fields.Memory)} {
			if votes[points]++; points > 1 && votes[points] > votes[common] {
				common = points
			}
		}
	}
	return common
}

// dayLong turns a single number into a flat curve.
func (l *loader) dayLong(c curve, at place, r Resource) []Amount {
	if len(c) == 1 {
		return slices.Repeat(c, l.p.Slots)
	}
	if len(c) != l.p.Slots {
		l.faults.add(at, r.String(), "the curve has %d points and others have %d: give all the same length", len(c), l.p.Slots)
	}
	return c
}

func (l *loader) loadMachines(path string) {
	l.machines = l.newIDs("machine", path)
	before := len(l.faults)
	for _, r := range readRows[machineRow](path, machineTable, &l.faults) {
		f := r.fields
		l.machines.define(f.Name, r.at)
		if f.CPU == 0 {
			l.faults.add(r.at, "cpu", "the machine has no CPU: give it some, or remove the row")
		}
		l.p.Machines = append(l.p.Machines, Machine{Name: string(f.Name), Capacity: [Resources]Amount{
			Amount(f.CPU), Amount(f.Memory), Amount(f.Disk), Amount(f.P), Amount(f.M), Amount(f.PM),
		}})
	}
	l.withinLimit(path, len(l.p.Machines))
	if len(l.p.Machines) == 0 && len(l.faults) == before {
		l.faults.add(place{file: path}, "", "it lists no machines: export the table again")
	}
}

func (l *loader) loadInstances(path string) {
	instances := l.newIDs("instance", path)
	for _, r := range readRows[instanceRow](path, instanceTable, &l.faults) {
		f := r.fields
		instances.define(f.Name, r.at)
		app, _ := l.apps.find(f.App, r.at, "app")
		home := int32(NoMachine)
		if f.Machine != "" {
			home, _ = l.machines.find(name(f.Machine), r.at, "machine")
		}
		l.p.Instances = append(l.p.Instances, Instance{Name: string(f.Name), App: AppID(app), Home: MachineID(home)})
	}
}

func (l *loader) loadRules(path string) {
	lines := map[[2]int32]int{}
	for _, r := range readRows[ruleRow](path, ruleTable, &l.faults) {
		f := r.fields
		a, knownA := l.apps.find(f.A, r.at, "app_a")
		b, knownB := l.apps.find(f.B, r.at, "app_b")
		if !knownA || !knownB {
			continue
		}
		pair := [2]int32{a, b}
		if first, seen := lines[pair]; seen {
			l.faults.add(r.at, "app_b", "the pair %s,%s is on line %d too: keep one of the rules", f.A, f.B, first)
		}
		lines[pair] = cmp.Or(lines[pair], r.at.line)
		l.p.Rules = append(l.p.Rules, Rule{A: AppID(a), B: AppID(b), K: int(f.K)})
	}
}

func (l *loader) loadTasks(path string) {
	tasks := l.newIDs("task", path)
	before := len(l.faults)
	rows := readRows[taskRow](path, taskTable, &l.faults)
	if len(l.faults) > before {
		return // or a bad row would show again as an unknown predecessor
	}
	for _, r := range rows {
		tasks.define(r.fields.Name, r.at)
	}
	for _, r := range rows {
		f := r.fields
		if f.Count == 0 {
			l.faults.add(r.at, "count", "it is 0: write 1 or more, or remove the task")
		}
		if f.Minutes == 0 {
			l.faults.add(r.at, "minutes", "it is 0: write 1 or more")
		}
		task := Task{Name: string(f.Name), CPU: Amount(f.CPU), Memory: Amount(f.Memory), Count: int(f.Count), Minutes: int(f.Minutes)}
		for _, predecessor := range r.tail {
			if id, known := tasks.find(name(predecessor), r.at, "predecessors"); known {
				task.After = append(task.After, TaskID(id))
			}
		}
		slices.Sort(task.After)
		task.After = slices.Compact(task.After)
		l.p.Tasks = append(l.p.Tasks, task)
	}
	if cycle := l.p.taskCycle(); cycle != nil {
		var names []string
		for _, id := range append(cycle, cycle[0]) {
			names = append(names, l.p.Tasks[id].Name)
		}
		l.faults.add(rows[cycle[0]].at, "predecessors", "a cycle (%s): remove one of its links", strings.Join(names, " waits for "))
	}
}

func (l *loader) checkTotals(files Files) {
	var jobs [Resources]float64
	for _, task := range l.p.Tasks {
		jobs[CPU] += float64(task.Count) * task.CPU.Float()
		jobs[Memory] += float64(task.Count) * task.Memory.Float()
	}
	for r := range Resources {
		const tooMuch = "the %s adds up to more than the limit of %.0f: use a larger unit"
		if slices.Max(l.p.TotalDemand(r)) > maxTotal {
			l.faults.add(place{file: files.Apps}, r.String(), tooMuch, "instances' use", maxTotal)
		}
		if jobs[r] > maxTotal {
			l.faults.add(place{file: files.Jobs}, r.String(), tooMuch, "tasks' use", maxTotal)
		}
	}
}
