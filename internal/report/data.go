package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"place/explain"
	"place/model"
)

// MostIDs is how many machines, apps, instances and tasks a page can search. A browser is too slow with more.
const MostIDs = 1_000_000

func ids(p *model.Problem) int {
	return len(p.Machines) + len(p.Apps) + len(p.Instances) + len(p.Tasks)
}

// data is the JSON that the page's script reads. Entries refer to each other by index. A curve has one byte for each column,
// or a single byte if it is flat.
type data struct {
	Minutes      int     `json:"minutes"`
	Columns      int     `json:"columns"`
	JobSteps     int     `json:"jobSteps"`
	TargetCPU    float64 `json:"targetCPU"`
	CostDecimals int     `json:"costDecimals"` // for one machine
	// Resources are those that are used. Each list of capacities, peaks or curves follows their order.
	Resources []resourceData `json:"resources"`
	Charted   int            `json:"charted"` // how many of them have curves: CPU, and memory if that is used

	Machines  []machineData        `json:"machines"`
	Apps      []appData            `json:"apps"`
	Instances instanceData         `json:"instances"`
	Tasks     []taskData           `json:"tasks,omitempty"`
	Jobs      [][]model.TaskID     `json:"jobs,omitempty"`
	HeatRows  [2][]model.MachineID `json:"heatRows"`
}

type resourceData struct {
	Name string     `json:"name"`
	Unit model.Unit `json:"unit,omitzero"`
}

type machineData struct {
	ID       string                    `json:"id"`
	Status   string                    `json:"status,omitempty"`
	Price    *model.Amount             `json:"price,omitempty"` // nil unless the fleet is priced
	Capacity []model.Amount            `json:"capacity"`
	Costs    [2]float64                `json:"costs"`          // before and after
	Peaks    []float64                 `json:"peaks,omitzero"` // nil if it ends empty
	Jobs     [model.Memory + 1][]uint8 `json:"jobs,omitzero"`
	Tasks    int                       `json:"tasks,omitempty"`
	Largest  []model.TaskID            `json:"largest,omitempty"` // by their CPU time here
}

type appData struct {
	ID     string         `json:"id"`
	Peaks  []model.Amount `json:"peaks"`
	Curves [][]uint8      `json:"curves"` // in 255ths of the peak
}

// instanceData has a list for each field, which halves its size.
type instanceData struct {
	ID     []string           `json:"id"`
	App    []model.AppID      `json:"app"`
	Start  []model.MachineID  `json:"start"`
	End    []model.MachineID  `json:"end"`
	Route  [][][2]int         `json:"route"` // round and machine
	Pinned []model.InstanceID `json:"pinned,omitempty"`
}

type taskData struct {
	ID      string         `json:"id"`
	Pieces  int            `json:"pieces"`
	Minutes int            `json:"minutes"`
	After   []model.TaskID `json:"after,omitempty"`
	Start   int            `json:"start"`
	End     int            `json:"end"` // 0 if it never runs
	explain.Window
}

func newData(pg *page, columns columns) *data {
	p := pg.Problem
	d := &data{
		Minutes: p.Minutes(), Columns: columns.n, JobSteps: jobSteps, TargetCPU: pg.Rules.TargetCPU, CostDecimals: pg.costDecimals + 1, Charted: 1,
		Apps: []appData{}, Instances: newInstanceData(p, pg.After), HeatRows: [2][]model.MachineID{pg.Before.order, pg.After.order},
	}
	for _, dimension := range pick(p.Dimensions, pg.resources) {
		d.Resources = append(d.Resources, resourceData{dimension.Name, dimension.Unit})
	}
	if slices.Contains(pg.resources, model.Memory) {
		d.Charted++
	}
	for _, m := range p.MachineIDs() {
		d.Machines = append(d.Machines, newMachineData(pg, m, d.CostDecimals))
	}
	for _, app := range p.Apps {
		a := appData{ID: app.Name, Peaks: make([]model.Amount, len(pg.resources))}
		for k, r := range pg.resources {
			a.Peaks[k] = slices.Max(app.Demand[r])
			if k < d.Charted {
				a.Curves = append(a.Curves, quantize(columns.shares(app.Demand[r], a.Peaks[k]), math.MaxUint8))
			}
		}
		d.Apps = append(d.Apps, a)
	}
	if pg.Timeline != nil {
		d.Jobs = pg.Timeline.Jobs
		for id, window := range explain.Windows(p, pg.After.Runs()) {
			task, run := &p.Tasks[id], pg.After.Runs()[id]
			window.WaitsFor, window.HoldsUp = "", ""
			d.Tasks = append(d.Tasks, taskData{task.Name, task.Count, task.Minutes, task.After, run.Start, run.End, window})
		}
	}
	return d
}

func newMachineData(pg *page, m model.MachineID, costDecimals int) machineData {
	const largest = 8
	p, after := pg.Problem, pg.After
	machine, day := &p.Machines[m], &after.machines[m]
	d := machineData{
		ID: machine.Name, Capacity: pick(machine.Capacity, pg.resources), Jobs: day.jobs,
		Costs: [2]float64{round(pg.Before.machines[m].cost, costDecimals), round(day.cost, costDecimals)},
	}
	if status := after.Eligible().Statuses[m]; status != model.Available {
		d.Status = status.String()
	}
	if pg.priced {
		d.Price = &machine.Price
	}
	if after.InUse(m) {
		for _, r := range pg.resources {
			d.Peaks = append(d.Peaks, round(day.peaks[r], 3))
		}
	}
	work := map[model.TaskID]float64{}
	for _, b := range after.Batches(m) {
		work[b.Task] += p.Tasks[b.Task].Work(b.Count)
	}
	tasks := slices.SortedFunc(maps.Keys(work), func(a, b model.TaskID) int { return cmp.Or(cmp.Compare(work[b], work[a]), cmp.Compare(a, b)) })
	d.Tasks, d.Largest = len(tasks), tasks[:min(len(tasks), largest)]
	return d
}

func newInstanceData(p *model.Problem, after *state) instanceData {
	n := len(p.Instances)
	d := instanceData{ID: make([]string, n), App: make([]model.AppID, n), Start: make([]model.MachineID, n), End: make([]model.MachineID, n), Route: make([][][2]int, n)}
	for k, inst := range p.Instances {
		i := model.InstanceID(k)
		d.ID[i], d.App[i], d.Start[i], d.End[i], d.Route[i] = inst.Name, inst.App, inst.Home, after.End(i), [][2]int{}
		for _, move := range after.Route(i) {
			d.Route[i] = append(d.Route[i], [2]int{move.Round, int(move.To)})
		}
		if after.Eligible().Pinned(i) {
			d.Pinned = append(d.Pinned, i)
		}
	}
	return d
}
