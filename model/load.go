package model

import (
	"cmp"
	"slices"
	"sync"

	"place/internal/table"
)

// Load reads a fleet. If slotMinutes is 0, it is UsualSlotMinutes. The error joins an *InputError for each of the first errors in the files.
func Load(files Files, slotMinutes int) (*Problem, error) {
	var (
		apps      *table.Table[appRow]
		machines  *table.Table[machineRow]
		instances *table.Table[instanceRow]
		rules     *table.Table[ruleRow]
		tasks     *table.Table[taskRow]
		reading   sync.WaitGroup
	)
	reading.Go(func() { apps = table.Read(files.Apps, appSchema, table.StructDecoder[appRow]()) })
	reading.Go(func() { machines = table.Read(files.Machines, machineSchema, table.StructDecoder[machineRow]()) })
	reading.Go(func() { instances = table.Read(files.Instances, instanceSchema, table.StructDecoder[instanceRow]()) })
	reading.Go(func() { rules = table.Read(files.Interference, ruleSchema, table.StructDecoder[ruleRow]()) })
	reading.Go(func() { tasks = table.Read(files.Jobs, taskSchema, table.StructDecoder[taskRow]()) })
	reading.Wait()

	p := &Problem{Digests: map[string]string{}, Sources: map[string]Source{}}
	p.setDay(commonLength(apps.Rows), slotMinutes)
	for r, name := range ContestResources() {
		p.Dimensions = append(p.Dimensions, Dimension{Name: name, Points: 1})
		if Resource(r) <= Memory {
			p.Dimensions[r].Points = p.Slots
		}
	}
	l := loader{p: p, isLost: files.IsLost}
	l.loadApps(apps)
	l.loadMachines(machines)
	l.loadInstances(instances)
	l.loadRules(rules)
	l.loadTasks(tasks)
	l.checkTotalRows(apps, machines, instances, tasks)
	if len(l.errs) == 0 {
		l.checkLeftOut(&machines.File)
		l.checkTotals(files)
	}
	var all table.Errors
	for _, f := range []*table.File{&apps.File, &machines.File, &instances.File, &rules.File, &tasks.File} {
		if cause := checkKind(f, slices.Concat(l.errs, f.Errors)); cause != nil {
			all.Add(cause)
		}
	}
	all.Add(l.errs...)
	if err := all.Err(); err != nil {
		return nil, err
	}
	if err := p.checkDayLength(); err != nil {
		return nil, err
	}
	recordSource(p, "apps", apps, nil)
	recordSource(p, "machines", machines, nil)
	recordSource(p, "instances", instances, map[string]int{"machine": l.rowsWithMachine})
	recordSource(p, "interference", rules, nil)
	recordSource(p, "jobs", tasks, nil)
	return p, nil
}

// recordSource notes a table's file in the problem under the name of its flag, if one was read. For filled see Source.
func recordSource[T any](p *Problem, flag string, t *table.Table[T], filled map[string]int) {
	if t.Digest != "" {
		p.Digests[flag] = t.Digest
		p.Sources[flag] = Source{Path: t.Path, Rows: len(t.Rows), Bytes: t.Size, Filled: filled}
	}
}

// loader turns the tables' rows into a Problem.
type loader struct {
	p              *Problem
	errs           table.Errors
	apps, machines *table.IDs
	isLost         func(machine string) bool

	rowsWithMachine int // in the instance table
}

func (l *loader) loadApps(t *table.Table[appRow]) {
	l.errs.Add(t.Errors...)
	l.apps = t.NewIDs("app", &l.errs)
	t.CheckTitles(&l.errs)
	if !l.withinPoints(t.Path, len(t.Rows)) {
		l.apps.Incomplete = true
		return
	}
	l.p.Apps = make([]App, 0, len(t.Rows))
	for _, r := range t.Rows {
		f := r.Value
		l.apps.Define(f.Name, r.At)
		l.p.Apps = append(l.p.Apps, App{Name: string(f.Name), Demand: [][]Amount{
			l.expandCurve(f.CPU, r.At, CPU), l.expandCurve(f.Memory, r.At, Memory),
			{Amount(f.Disk)}, {Amount(f.P)}, {Amount(f.M)}, {Amount(f.PM)},
		}})
	}
}

// commonLength is the most frequent number of points in a curve, or 0 if all are flat. Going by
// the majority puts the error on a bad first row, and not on all the others.
func commonLength(rows []table.Row[appRow]) int {
	votes, common := map[int]int{}, 0
	for _, r := range rows {
		for _, points := range []int{len(r.Value.CPU), len(r.Value.Memory)} {
			votes[points]++
			if points > 1 && votes[points] > votes[common] {
				common = points
			}
		}
	}
	return common
}

// expandCurve turns a single number into a flat curve, and checks the length of any other.
func (l *loader) expandCurve(c curve, at table.Position, r Resource) []Amount {
	if len(c) == 1 {
		return slices.Repeat(c, l.p.Slots)
	}
	if len(c) != l.p.Slots {
		l.errs.Addf(at, l.p.Dimensions[r].Name, "the curve has %d points and others have %d: give all the same length", len(c), l.p.Slots)
	}
	return c
}

func (l *loader) loadMachines(t *table.Table[machineRow]) {
	l.errs.Add(t.Errors...)
	l.machines = t.NewIDs("machine", &l.errs)
	t.CheckTitles(&l.errs)
	l.apps.ConfusedWith, l.machines.ConfusedWith = l.machines, l.apps
	for _, r := range t.Rows {
		f := r.Value
		l.machines.Define(f.Name, r.At)
		if f.CPU == 0 {
			l.errs.Addf(r.At, "cpu", "the machine has no CPU: give it some, or remove the row")
		}
		l.p.Machines = append(l.p.Machines, Machine{Name: string(f.Name), Price: One, Capacity: []Amount{
			Amount(f.CPU), Amount(f.Memory), Amount(f.Disk), Amount(f.P), Amount(f.M), Amount(f.PM),
		}})
	}
	l.withinPoints(t.Path, len(t.Rows))
	l.machines.RequireAny()
}

// A fleet that runs only jobs may still list a few apps. With more than fewApps, an empty instance table is taken for a failed export.
const fewApps = 10

func (l *loader) loadInstances(t *table.Table[instanceRow]) {
	l.errs.Add(t.Errors...)
	t.CheckTitles(&l.errs, l.apps.Index, l.machines.Index)
	instances := t.NewIDs("instance", &l.errs)
	if len(t.Rows) > 0 {
		l.apps.RequireAny()
	} else if t.IsBlank() && len(l.p.Apps) > fewApps {
		l.errs.Addf(table.Position{File: t.Path}, "", "it is empty, though there are %d apps: export the table again, or if none runs, give it the header %s",
			len(l.p.Apps), t.Schema.Header())
	}
	l.p.Instances = make([]Instance, 0, len(t.Rows))
	for _, r := range t.Rows {
		f := r.Value
		instances.Define(f.Name, r.At)
		app, _ := l.apps.Resolve(f.App, r.At, "app")
		if f.Machine != "" {
			l.rowsWithMachine++
		}
		home := int32(NoMachine)
		if f.Machine != "" && (l.isLost == nil || !l.isLost(string(f.Machine))) {
			home, _ = l.machines.Resolve(table.ID(f.Machine), r.At, "machine")
		}
		l.p.Instances = append(l.p.Instances, Instance{Name: string(f.Name), App: AppID(app), Home: MachineID(home)})
	}
}

func (l *loader) loadRules(t *table.Table[ruleRow]) {
	l.errs.Add(t.Errors...)
	t.CheckTitles(&l.errs, l.apps.Index)
	lines := make(map[[2]int32]int, len(t.Rows))
	for _, r := range t.Rows {
		f := r.Value
		a, knownA := l.apps.Resolve(f.A, r.At, "app_a")
		b, knownB := l.apps.Resolve(f.B, r.At, "app_b")
		if !knownA || !knownB {
			continue
		}
		pair := [2]int32{a, b}
		if first, seen := lines[pair]; seen {
			l.errs.Addf(r.At, "app_b", "the pair %s,%s is on line %d too: keep one of the rules", f.A, f.B, first)
		}
		lines[pair] = cmp.Or(lines[pair], r.At.Line)
		l.p.Rules = append(l.p.Rules, Rule{A: AppID(a), B: AppID(b), K: int(f.K)})
	}
}

func (l *loader) loadTasks(t *table.Table[taskRow]) {
	l.errs.Add(t.Errors...)
	t.CheckTitles(&l.errs)
	rows := t.Rows
	tasks := t.NewIDs("task", &l.errs)
	tasks.InLists = true
	for _, r := range rows {
		tasks.Define(r.Value.Name, r.At)
	}
	for _, r := range rows {
		f := r.Value
		if f.Count == 0 {
			l.errs.Addf(r.At, "count", "it is 0: write 1 or more, or remove the task")
		}
		if f.Minutes == 0 {
			l.errs.Addf(r.At, "minutes", "it is 0: write 1 or more")
		}
		task := Task{Name: string(f.Name), CPU: Amount(f.CPU), Memory: Amount(f.Memory), Count: int(f.Count), Minutes: int(f.Minutes)}
		for _, predecessor := range r.Tail {
			if id, known := tasks.Resolve(table.ID(predecessor), r.At, "predecessors"); known {
				task.After = append(task.After, TaskID(id))
			}
		}
		slices.Sort(task.After)
		task.After = slices.Compact(task.After)
		l.p.Tasks = append(l.p.Tasks, task)
	}
	if cycle := l.p.taskCycle(); cycle != nil {
		l.errs.Addf(rows[cycle[0]].At, "predecessors", "a cycle (%s): remove one of its links", l.p.describeCycle(cycle))
	}
}

// checkLeftOut refuses a machine table without the column of a resource that apps need.
// That could mean either that the machines have none of it, or that it is unlimited.
func (l *loader) checkLeftOut(machines *table.File) {
	for r := Memory + 1; r < l.p.Resources(); r++ {
		if machines.Layout.FieldOf[1+r] < 0 && l.p.TotalDemand(r)[0] > 0 {
			l.errs.Addf(table.Position{File: machines.Path, Line: machines.Layout.HeaderLine}, l.p.Dimensions[r].Name,
				"the header leaves it out, but apps need it: add the column, or leave it out of %s too", l.apps.File)
		}
	}
}
