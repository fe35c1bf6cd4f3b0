package model

import (
	"cmp"
	"slices"

	"place/internal/suggest"
	"place/internal/table"
)

// resourceColumn says where a resource is among the Layout.Columns of the app and machine tables. Either index may be absent.
type resourceColumn struct {
	name         string
	app, machine int
}

const absent = -1

// matchColumns lists the resources that either table has. The apps give their order and spelling, unless
// the machines have no header: the contest's columns then come first, as they do if the apps have none.
func matchColumns(apps, machines table.Layout) (columns []resourceColumn) {
	appNames, machineNames := resourceNames(apps), resourceNames(machines)
	names := slices.Concat(appNames, machineNames)
	if machines.HeaderLine == 0 {
		names = slices.Concat(machineNames, appNames)
	}
	for _, name := range names {
		if !slices.ContainsFunc(columns, func(c resourceColumn) bool { return table.SameName(c.name, name) }) {
			columns = append(columns, resourceColumn{name, apps.Find(name), machines.Find(name)})
		}
	}
	return columns
}

// resourceNames are those of all columns but the id and the price.
func resourceNames(layout table.Layout) (names []string) {
	for _, column := range layout.Columns[cpuColumn:] {
		if !priceColumn.IsNamed(column.Name()) {
			names = append(names, column.Name())
		}
	}
	return names
}

// loadDimensions sets the problem's resources from the tables' columns. The day must be set.
func (l *loader) loadDimensions(apps *table.Table[appRow], machines, tasks *table.File) {
	l.columns = matchColumns(apps.Layout, machines.Layout)
	if len(l.columns) > MaxResources {
		l.errs.Addf(machines.HeaderPosition(), "", "with %s there are %d resources, above the limit of %d: remove those that no app needs", apps.Path, len(l.columns), MaxResources)
	}
	for r, c := range l.columns {
		d := Dimension{Name: c.name, Points: 1}
		isCurve := func(row table.Row[appRow]) bool { return len(row.Value.demand(c.app)) > 1 }
		if Resource(r) <= Memory || slices.ContainsFunc(apps.Rows, isCurve) {
			d.Points = l.p.Slots
		}
		var units []table.ColumnUnit
		if c.machine != absent {
			units = append(units, machines.Units[c.machine])
		}
		if c.app != absent {
			units = append(units, apps.Units[c.app])
		}
		if Resource(r) == Memory {
			units = append(units, tasks.Units[memoryColumn])
		}
		if table.CheckSameUnit(&l.errs, units...) {
			d.Unit = Bytes
		}
		l.p.Dimensions = append(l.p.Dimensions, d)
	}
}

// checkUnmatched refuses a column that only the apps have, since that could mean either that the
// machines have none of it or that it is unlimited. One that only the machines have is a resource that nobody uses.
func (l *loader) checkUnmatched(apps, machines *table.File) {
	if apps.Layout.Find(priceColumn.Name()) != absent {
		l.errs.Addf(apps.HeaderPosition(), priceColumn.Name(), "only machines have a price: remove the column")
	}
	for r, c := range l.columns {
		switch {
		case c.app == absent && looksLikePrice(c.name):
			l.errs.Addf(machines.HeaderPosition(), c.name, "it looks like a price, but would be read as a resource that no app uses: rename it to price, or move it to %s", labelsFile)
		case c.machine != absent:
		case !table.TextColumn(ContestResources()...).IsNamed(c.name):
			l.errs.Addf(apps.HeaderPosition(), c.name, "%s has no such column, and its nearest is %s: spell both alike, add the column there, or remove it here",
				machines.Path, table.Quote(l.nearestMachineColumn(c.name)))
		// Apps in the contest's form have all of its columns, so the machines may leave out those that no instance needs.
		case slices.Max(l.p.TotalDemand(Resource(r))) > 0:
			l.errs.Addf(machines.HeaderPosition(), c.name, "the header leaves it out, but apps need it, and the nearest column is %s: add the column, or leave it out of %s too",
				table.Quote(l.nearestMachineColumn(c.name)), apps.Path)
		}
	}
}

// nearestMachineColumn prefers the columns that the apps lack, as the other half of a misspelt pair is among those.
func (l *loader) nearestMachineColumn(name string) string {
	var all, unmatched []string
	for _, c := range l.columns {
		if c.machine != absent {
			all = append(all, c.name)
		}
		if c.app == absent {
			unmatched = append(unmatched, c.name)
		}
	}
	return cmp.Or(suggest.Nearest(name, unmatched), suggest.Nearest(name, all))
}

// filledColumns counts, for each column after memory, the rows in which isFilled. See Source.Filled.
func filledColumns[T any](t *table.Table[T], isFilled func(row *T, column int) bool) map[string]int {
	filled := map[string]int{}
	for c := memoryColumn + 1; c < len(t.Layout.Columns); c++ {
		count := 0
		for k := range t.Rows {
			if isFilled(&t.Rows[k].Value, c) {
				count++
			}
		}
		filled[t.Layout.Columns[c].Name()] = count
	}
	return filled
}
