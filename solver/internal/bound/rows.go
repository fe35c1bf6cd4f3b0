package bound

import "place/model"

// row is one capacity constraint: a resource, averaged over the points [from, to) of the day.
type row struct {
	resource model.Resource
	from, to int
	part     float64 // of the day
}

// newRows divides each resource's curve into at most so many blocks. CPU's come first.
func newRows(p *model.Problem, maxCPURows, maxOtherRows int) (rows []row) {
	for r := range p.Resources() {
		points, maxRows := p.Points(r), maxOtherRows
		if r == model.CPU {
			maxRows = maxCPURows
		}
		for k, blocks := 0, min(points, maxRows); k < blocks; k++ {
			from, to := k*points/blocks, (k+1)*points/blocks
			rows = append(rows, row{r, from, to, float64(to-from) / float64(points)})
		}
	}
	return rows
}

// needsByRow is an app's mean demand in each row, times the row's part of the day.
func needsByRow(p *model.Problem, rows []row, app model.AppID) []float64 {
	needs := make([]float64, len(rows))
	for k, row := range rows {
		for _, amount := range p.Apps[app].Demand[row.resource][row.from:row.to] {
			needs[k] += amount.Float() / float64(p.Points(row.resource))
		}
	}
	return needs
}
