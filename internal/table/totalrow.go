package table

import (
	"math"
	"regexp"
	"strings"

	"place/internal/fixed"
)

// totalWords are what spreadsheets and people call a total, in the languages most used.
const totalWords = `(grand |sub|zwischen|gesamt)?(totals?|totaux|totale|totaal|totalt|sum|summe|summa|suma|somme|somma|soma|som|ergebnis)|` +
	`gesamt|insgesamt|all|overall|fleet|cluster|σ|∑|razem|łącznie|ogółem|celkem|spolu|összesen|toplam|yhteensä|i alt|ukupno|jumlah|tổng|tổng cộng|σύνολο|` +
	`итого|итог|всего|сумма|всього|разом|общо|合计|合計|总计|總計|総計|小计|小計|总和|總和|汇总|集計|計|합계|총계|รวม|कुल|المجموع|مجموع|الإجمالي|סה"כ`

var (
	isTotalWord  = regexp.MustCompile(`(?i)^(` + totalWords + `) ?[:：]?$`).MatchString
	hasTotalWord = regexp.MustCompile(`(?i)(^|[ _-])(` + totalWords + `)([ _:：-]|$)`).MatchString
)

// TotalRow tells CheckTotalRow how to read a table's rows.
type TotalRow[T any] struct {
	// Read returns a row's id and two amounts that a spreadsheet would add up.
	Read func(*T) (ID, [2]fixed.Amount)
	// IsReferenced reports whether another row refers to the id, which shows that it is data.
	IsReferenced func(ID) bool
	// MaxChanceRows is the most rows whose sums a row of data may equal by chance.
	MaxChanceRows int
}

// CheckTotalRow reports to errs a last row that is a spreadsheet's total, and would pass for one huge item.
// A row that nothing refers to is a total in any of three cases:
//   - its id is a word for "total", and its second amount is at least half the sum of the others;
//   - both amounts are the sums of the others, and its id contains such a word;
//   - both are the sums of more than MaxChanceRows others, and its id has no digit.
func (t *Table[T]) CheckTotalRow(errs *Errors, total TotalRow[T]) {
	const rounding = 0.001
	others := len(t.Rows) - 1
	if others < 1 || len(t.Rows[others].Tail) > 0 {
		return
	}
	var sums [2]float64
	for k := range others {
		_, amounts := total.Read(&t.Rows[k].Value)
		sums[0], sums[1] = sums[0]+amounts[0].Float(), sums[1]+amounts[1].Float()
	}
	id, last := total.Read(&t.Rows[others].Value)
	isSum := func(k int) bool { return math.Abs(last[k].Float()-sums[k]) <= rounding*sums[k] }
	outweighs := isTotalWord(string(id)) && last[1].Float() >= sums[1]/2
	addsUp := isSum(0) && isSum(1) && (hasTotalWord(string(id)) || others > total.MaxChanceRows && !strings.ContainsAny(string(id), "0123456789"))
	if (outweighs || addsUp) && !total.IsReferenced(id) {
		errs.Addf(t.Rows[others].At, t.Schema.Columns[0].Name(),
			"the last row, %s, looks like a spreadsheet's total: remove it, or move it up if it is data", Quote(string(id)))
	}
}
