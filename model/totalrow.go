package model

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// totalWords are what spreadsheets and people call a total, in the languages most used.
const totalWords = `(grand |sub|zwischen|gesamt)?(totals?|totaux|totale|totaal|totalt|sum|summe|summa|suma|somme|somma|soma|som|ergebnis)|` +
	`gesamt|insgesamt|all|overall|fleet|cluster|σ|∑|razem|łącznie|ogółem|celkem|spolu|összesen|toplam|yhteensä|i alt|ukupno|jumlah|tổng|tổng cộng|σύνολο|` +
	`итого|итог|всего|сумма|всього|разом|общо|合计|合計|总计|總計|総計|小计|小計|总和|總和|汇总|集計|計|합계|총계|รวม|कुल|المجموع|مجموع|الإجمالي|סה"כ`

var (
	isTotalWord  = regexp.MustCompile(`(?i)^(` + totalWords + `) ?[:：]?$`).MatchString
	hasTotalWord = regexp.MustCompile(`(?i)(^|[ _-])(` + totalWords + `)([ _:：-]|$)`).MatchString
)

// A real row may equal the sum of a few others by chance. Machines get less benefit of the doubt: a plan would move instances to a false one.
const fewMachines, fewAppsOrTasks = 2, 16

// checkLastRow refuses a spreadsheet's total, which would pass for a huge app, machine or task. A row that another
// refers to is data. Any other is a total if it is called one and outweighs the others, or if it has the sums of more than a few.
func checkLastRow[T any](f *faults, s *sheet[T], few int, read func(*T) (name, [2]Amount), isUsed func(name) bool) {
	const rounding = 0.001
	others := len(s.rows) - 1
	if others < 1 || len(s.rows[others].tail) > 0 {
		return
	}
	var sums [2]float64
	for k := range others {
		_, amounts := read(&s.rows[k].fields)
		sums[0], sums[1] = sums[0]+amounts[0].Float(), sums[1]+amounts[1].Float()
	}
	id, last := read(&s.rows[others].fields)
	isSum := func(k int) bool { return math.Abs(last[k].Float()-sums[k]) <= rounding*sums[k] }
	outweighs := isTotalWord(string(id)) && last[1].Float() >= sums[1]/2
	addsUp := isSum(0) && isSum(1) && (hasTotalWord(string(id)) || others > few && !strings.ContainsAny(string(id), "0123456789"))
	if (outweighs || addsUp) && !isUsed(id) {
		f.add(s.rows[others].at, s.table.columns[0].names[0],
			"the last row, %s, looks like a spreadsheet's total: remove it, or move it up if it is data", quote(string(id)))
	}
}

// checkTotalRows looks at the three tables that have amounts.
func (l *loader) checkTotalRows(apps *sheet[appRow], machines *sheet[machineRow], instances *sheet[instanceRow], tasks *sheet[taskRow]) {
	checkLastRow(&l.faults, apps, fewAppsOrTasks,
		func(f *appRow) (name, [2]Amount) { return f.Name, [2]Amount{f.CPU[0], f.Memory[0]} },
		func(id name) bool {
			return slices.ContainsFunc(instances.rows, func(r row[instanceRow]) bool { return r.fields.App == id })
		})
	checkLastRow(&l.faults, machines, fewMachines,
		func(f *machineRow) (name, [2]Amount) { return f.Name, [2]Amount{Amount(f.CPU), Amount(f.Memory)} },
		func(id name) bool {
			return slices.ContainsFunc(instances.rows, func(r row[instanceRow]) bool { return name(r.fields.Machine) == id })
		})
	checkLastRow(&l.faults, tasks, fewAppsOrTasks,
		func(f *taskRow) (name, [2]Amount) { return f.Name, [2]Amount{Amount(f.CPU), Amount(f.Count) * One} },
		func(id name) bool {
			return slices.ContainsFunc(tasks.rows, func(r row[taskRow]) bool { return slices.Contains(r.tail, string(id)) })
		})
}
