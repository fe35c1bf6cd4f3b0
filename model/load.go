package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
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
	var (
		apps      sheet[appRow]
		machines  sheet[machineRow]
		instances sheet[instanceRow]
		rules     sheet[ruleRow]
		tasks     sheet[taskRow]
		reading   sync.WaitGroup
	)
	reading.Go(func() { apps.read(files.Apps, appTable) })
	reading.Go(func() { machines.read(files.Machines, machineTable) })
	reading.Go(func() { instances.read(files.Instances, instanceTable) })
	reading.Go(func() { rules.read(files.Interference, ruleTable) })
	reading.Go(func() { tasks.read(files.Jobs, taskTable) })
	reading.Wait()

	digests := map[string]string{
		"apps": apps.digest, "machines": machines.digest, "instances": instances.digest, "interference": rules.digest, "jobs": tasks.digest,
	}
	maps.DeleteFunc(digests, func(_, digest string) bool { return digest == "" })
	l := loader{p: &Problem{SlotMinutes: slotMinutes, Digests: digests}, isLost: files.IsLost}
	l.loadApps(apps)
	l.loadMachines(machines)
	// A bad app or machine would show again as an unknown id in every row that names it.
	if len(l.faults) == 0 {
		l.loadInstances(instances)
		l.loadRules(rules)
	}
	l.loadTasks(tasks)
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
	isLost         func(machine string) bool
}

func (l *loader) loadApps(s sheet[appRow]) {
	l.faults.join(s.faults)
	l.apps = l.newIDs("app", s.path, len(s.rows))
	l.p.Slots = commonLength(s.rows)
	if !l.withinLimit(s.path, len(s.rows)) {
		return
	}
	for _, r := range s.rows {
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

func (l *loader) loadMachines(s sheet[machineRow]) {
	l.faults.join(s.faults)
	l.machines = l.newIDs("machine", s.path, len(s.rows))
	for _, r := range s.rows {
		f := r.fields
		l.machines.define(f.Name, r.at)
		if f.CPU == 0 {
			l.faults.add(r.at, "cpu", "the machine has no CPU: give it some, or remove the row")
		}
		l.p.Machines = append(l.p.Machines, Machine{Name: string(f.Name), Capacity: [Resources]Amount{
			Amount(f.CPU), Amount(f.Memory), Amount(f.Disk), Amount(f.P), Amount(f.M), Amount(f.PM),
		}})
	}
	l.withinLimit(s.path, len(s.rows))
	if len(s.rows) == 0 && len(s.faults) == 0 {
		l.faults.add(place{file: s.path}, "", "it lists no machines: export the table again")
	}
}

func (l *loader) loadInstances(s sheet[instanceRow]) {
	l.faults.join(s.faults)
	instances := l.newIDs("instance", s.path, len(s.rows))
	l.p.Instances = make([]Instance, 0, len(s.rows))
	for _, r := range s.rows {
		f := r.fields
		instances.define(f.Name, r.at)
		app, _ := l.apps.find(f.App, r.at, "app")
		home := int32(NoMachine)
		if f.Machine != "" && (l.isLost == nil || !l.isLost(string(f.Machine))) {
			home, _ = l.machines.find(name(f.Machine), r.at, "machine")
		}
		l.p.Instances = append(l.p.Instances, Instance{Name: string(f.Name), App: AppID(app), Home: MachineID(home)})
	}
}

func (l *loader) loadRules(s sheet[ruleRow]) {
	l.faults.join(s.faults)
	lines := make(map[[2]int32]int, len(s.rows))
	for _, r := range s.rows {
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

func (l *loader) loadTasks(s sheet[taskRow]) {
	if l.faults.join(s.faults); len(s.faults) > 0 {
		return // or a bad row would show again as an unknown predecessor
	}
	rows := s.rows
	tasks := l.newIDs("task", s.path, len(rows))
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
