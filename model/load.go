package model

import (
	"cmp"
	"slices"
	"sync"
)

// Load reads a fleet. If slotMinutes is 0, it is UsualSlotMinutes. The error joins an *InputError for each of the first faults.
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

	p := &Problem{Digests: map[string]string{}, Sources: map[string]Source{}}
	p.setDay(commonLength(apps.rows), slotMinutes)
	l := loader{p: p, isLost: files.IsLost}
	l.loadApps(&apps)
	l.loadMachines(&machines)
	l.loadInstances(&instances)
	l.loadRules(&rules)
	l.loadTasks(&tasks)
	l.checkTotalRows(&apps, &machines, &instances, &tasks)
	if len(l.faults) == 0 {
		l.checkLeftOut(&machines.tableReader)
		l.checkTotals(files)
	}
	var all faults
	for _, r := range []*tableReader{&apps.tableReader, &machines.tableReader, &instances.tableReader, &rules.tableReader, &tasks.tableReader} {
		if cause := r.mistaken(slices.Concat(l.faults, r.faults)); cause != nil {
			all.join(cause)
		}
	}
	all.join(l.faults...)
	if err := all.err(); err != nil {
		return nil, err
	}
	if err := p.checkDayLength(); err != nil {
		return nil, err
	}
	apps.recordIn(p, "apps")
	machines.recordIn(p, "machines")
	instances.recordIn(p, "instances")
	rules.recordIn(p, "interference")
	tasks.recordIn(p, "jobs")
	return p, nil
}

type loader struct {
	p              *Problem
	faults         faults
	apps, machines *ids
	isLost         func(machine string) bool
}

func (l *loader) loadApps(s *sheet[appRow]) {
	l.faults.join(s.faults...)
	l.apps = l.newIDs("app", &s.tableReader, len(s.rows))
	l.faults.checkTitles(s.titles)
	if !l.withinPoints(s.path, len(s.rows)) {
		l.apps.partial = true
		return
	}
	l.p.Apps = make([]App, 0, len(s.rows))
	for _, r := range s.rows {
		f := r.fields
		l.apps.define(f.Name, r.at)
		l.p.Apps = append(l.p.Apps, App{Name: string(f.Name), Demand: [Resources][]Amount{
			l.dayLong(f.CPU, r.at, CPU), l.dayLong(f.Memory, r.at, Memory),
			{Amount(f.Disk)}, {Amount(f.P)}, {Amount(f.M)}, {Amount(f.PM)},
		}})
	}
}

// commonLength goes by the majority, so that a bad first row is blamed and not all the others. It is 0 if all are flat.
func commonLength(rows []row[appRow]) int {
	votes, common := map[int]int{}, 0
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

func (l *loader) loadMachines(s *sheet[machineRow]) {
	l.faults.join(s.faults...)
	l.machines = l.newIDs("machine", &s.tableReader, len(s.rows))
	l.faults.checkTitles(s.titles)
	l.apps.rival, l.machines.rival = l.machines, l.apps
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
	l.withinPoints(s.path, len(s.rows))
	l.machines.needSome()
}

// fewApps may stand in a fleet that runs only jobs. Beside more, an empty instance table is what a failed export leaves.
const fewApps = 10

func (l *loader) loadInstances(s *sheet[instanceRow]) {
	l.faults.join(s.faults...)
	l.faults.checkTitles(s.titles, l.apps.index, l.machines.index)
	instances := l.newIDs("instance", &s.tableReader, len(s.rows))
	if len(s.rows) > 0 {
		l.apps.needSome()
	} else if len(s.first) == 0 && !s.partial && len(l.p.Apps) > fewApps {
		l.faults.add(place{file: s.path}, "", "it is empty, though there are %d apps: export the table again, or if none runs, give it the header %s",
			len(l.p.Apps), s.table.form())
	}
	l.p.Instances = make([]Instance, 0, len(s.rows))
	withMachine := 0
	for _, r := range s.rows {
		f := r.fields
		instances.define(f.Name, r.at)
		app, _ := l.apps.find(f.App, r.at, "app")
		if f.Machine != "" {
			withMachine++
		}
		home := int32(NoMachine)
		if f.Machine != "" && (l.isLost == nil || !l.isLost(string(f.Machine))) {
			home, _ = l.machines.find(name(f.Machine), r.at, "machine")
		}
		l.p.Instances = append(l.p.Instances, Instance{Name: string(f.Name), App: AppID(app), Home: MachineID(home)})
	}
	s.filled = map[string]int{"machine": withMachine}
}

func (l *loader) loadRules(s *sheet[ruleRow]) {
	l.faults.join(s.faults...)
	l.faults.checkTitles(s.titles, l.apps.index)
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

func (l *loader) loadTasks(s *sheet[taskRow]) {
	l.faults.join(s.faults...)
	l.faults.checkTitles(s.titles)
	rows := s.rows
	tasks := l.newIDs("task", &s.tableReader, len(rows))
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
		l.faults.add(rows[cycle[0]].at, "predecessors", "a cycle (%s): remove one of its links", l.p.describeCycle(cycle))
	}
}

// checkLeftOut refuses a machine table without a resource that apps need. It could mean none, or no limit.
func (l *loader) checkLeftOut(machines *tableReader) {
	for r := Disk; r < Resources; r++ {
		if machines.layout.cell[1+r] < 0 && l.p.TotalDemand(r)[0] > 0 {
			l.faults.add(place{machines.path, machines.layout.header}, r.String(),
				"the header leaves it out, but apps need it: add the column, or leave it out of %s too", l.apps.file)
		}
	}
}
