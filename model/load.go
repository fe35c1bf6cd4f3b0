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
		tasks     *table.Table[Task]
		reading   sync.WaitGroup
	)
	reading.Go(func() { apps = table.Read(files.Apps, appSchema, decodeApp) })
	reading.Go(func() { machines = table.Read(files.Machines, machineSchema, decodeMachine) })
	reading.Go(func() { instances = table.Read(files.Instances, instanceSchema, table.StructDecoder[instanceRow]()) })
	reading.Go(func() { rules = table.Read(files.Interference, ruleSchema, table.StructDecoder[ruleRow]()) })
	reading.Go(func() { tasks = table.Read(files.Jobs, taskSchema, decodeTask) })
	reading.Wait()

	p := &Problem{Digests: map[string]string{}, Sources: map[string]Source{}}
	p.setDay(commonLength(apps.Rows), slotMinutes)
	l := loader{p: p, isLost: files.IsLost}
	l.loadDimensions(apps, &machines.File, &tasks.File)
	l.loadApps(apps)
	l.loadMachines(machines)
	l.loadInstances(instances)
	l.loadRules(rules)
	l.loadTasks(tasks)
	l.checkTotalRows(apps, machines, instances, tasks)
	if len(l.errs) == 0 {
		l.checkUnmatched(&apps.File, &machines.File)
		l.checkPrices(&machines.File)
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
	recordSource(p, "apps", apps, filledColumns(apps, func(row *appRow, c int) bool { return slices.Max(row.demand(c)) > 0 }))
	recordSource(p, "machines", machines, filledColumns(machines, func(row *machineRow, c int) bool { return row.amount(c) > 0 }))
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
	columns        []resourceColumn // by Resource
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
		app := App{Name: string(f.Name), Demand: make([][]Amount, len(l.columns))}
		for k, c := range l.columns {
			app.Demand[k] = l.expandCurve(f.demand(c.app), r.At, l.p.Dimensions[k])
		}
		l.p.Apps = append(l.p.Apps, app)
	}
}

// commonLength is the most frequent number of points in a curve, or 0 if all are flat. Going by
// the majority puts the error on a bad first row, and not on all the others.
func commonLength(rows []table.Row[appRow]) int {
	votes, common := map[int]int{}, 0
	for _, r := range rows {
		for _, curve := range r.Value.curves {
			points := len(curve)
			if points == 1 {
				continue
			}
			votes[points]++
			if votes[points] > votes[common] {
				common = points
			}
		}
	}
	return common
}

// expandCurve turns a single number into a flat curve, and checks the length of any other.
func (l *loader) expandCurve(curve []Amount, at table.Position, d Dimension) []Amount {
	switch len(curve) {
	case d.Points:
	case 1:
		return slices.Repeat(curve, d.Points)
	default:
		l.errs.Addf(at, d.Name, "the curve has %d points and others have %d: give all the same length", len(curve), d.Points)
	}
	return curve
}

func (l *loader) loadMachines(t *table.Table[machineRow]) {
	l.errs.Add(t.Errors...)
	l.machines = t.NewIDs("machine", &l.errs)
	t.CheckTitles(&l.errs)
	l.apps.ConfusedWith, l.machines.ConfusedWith = l.machines, l.apps
	price := t.Layout.Find(priceColumn.Name())
	for _, r := range t.Rows {
		f := r.Value
		l.machines.Define(f.Name, r.At)
		if f.Name == table.None {
			l.errs.Addf(r.At, "machine", "%s stands for no machine: remove the row, or rename it", table.None)
		}
		if f.amount(cpuColumn) == 0 {
			l.errs.Addf(r.At, "cpu", "the machine has no CPU: give it some, or remove the row")
		}
		machine := Machine{Name: string(f.Name), Price: One, Capacity: make([]Amount, len(l.columns))}
		if price != absent {
			machine.Price = f.amount(price)
		}
		for k, c := range l.columns {
			machine.Capacity[k] = f.amount(c.machine)
		}
		l.p.Machines = append(l.p.Machines, machine)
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
		if f.isPlaced() {
			l.rowsWithMachine++
		}
		home := int32(NoMachine)
		if f.isPlaced() && (l.isLost == nil || !l.isLost(string(f.Machine))) {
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

func (l *loader) loadTasks(t *table.Table[Task]) {
	l.errs.Add(t.Errors...)
	t.CheckTitles(&l.errs)
	rows := t.Rows
	tasks := t.NewIDs("task", &l.errs)
	tasks.InLists = true
	for _, r := range rows {
		tasks.Define(table.ID(r.Value.Name), r.At)
	}
	for _, r := range rows {
		task := r.Value
		if task.Count == 0 {
			l.errs.Addf(r.At, "count", "it is 0: write 1 or more, or remove the task")
		}
		if task.Minutes == 0 {
			l.errs.Addf(r.At, "minutes", "it is 0: write 1 or more")
		}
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
