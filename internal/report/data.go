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
	Minutes   int      `json:"minutes"`
	Columns   int      `json:"columns"`
	JobSteps  int      `json:"jobSteps"`
	TargetCPU float64  `json:"line"`
	Resources []string `json:"resources"`

	Machines  []machineData        `json:"machines"`
	Apps      []appData            `json:"apps"`
	Instances instanceData         `json:"instances"`
	Tasks     []taskData           `json:"tasks,omitempty"`
	Jobs      [][]model.TaskID     `json:"jobs,omitempty"`
	HeatRows  [2][]model.MachineID `json:"heatRows"`
}

type machineData struct {
	ID       string                    `json:"id"`
	Status   string                    `json:"status,omitempty"`
	Capacity []model.Amount            `json:"capacity"`
	Costs    [2]float64                `json:"costs"` // before and after
	Peaks    []float64                 `json:"peaks,omitzero"`
	Jobs     [model.Memory + 1][]uint8 `json:"jobs,omitzero"`
	Tasks    int                       `json:"tasks,omitempty"`
	Largest  []model.TaskID            `json:"largest,omitempty"` // by their CPU time here
}

type appData struct {
	ID     string                    `json:"id"`
	Peaks  []model.Amount            `json:"peaks"`
	Curves [model.Memory + 1][]uint8 `json:"curves"` // in 255ths of the peak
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
		Minutes: p.Minutes(), Columns: columns.n, JobSteps: jobSteps, TargetCPU: pg.Rules.TargetCPU,
		Apps: []appData{}, Instances: newInstanceData(p, pg.After), HeatRows: [2][]model.MachineID{pg.Before.order, pg.After.order},
	}
	for r := range p.Resources() {
		d.Resources = append(d.Resources, p.Dimensions[r].Name)
	}
	for _, m := range p.MachineIDs() {
		d.Machines = append(d.Machines, newMachineData(p, m, pg.Before, pg.After))
	}
	for _, app := range p.Apps {
		a := appData{ID: app.Name, Peaks: make([]model.Amount, p.Resources())}
		for r, demand := range app.Demand {
			a.Peaks[r] = slices.Max(demand)
			if r < len(a.Curves) {
				a.Curves[r] = quantize(columns.shares(demand, a.Peaks[r]), math.MaxUint8)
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

func newMachineData(p *model.Problem, m model.MachineID, before, after *state) machineData {
	const largest = 8
	round := func(x float64) float64 { return math.Round(1000*x) / 1000 }
	machine, day := &p.Machines[m], &after.machines[m]
	d := machineData{ID: machine.Name, Capacity: machine.Capacity, Costs: [2]float64{round(before.machines[m].cost), round(day.cost)}, Jobs: day.jobs}
	if machine.Status != model.Available {
		d.Status = machine.Status.String()
	}
	for _, peak := range day.peaks {
		d.Peaks = append(d.Peaks, round(peak))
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
		if inst.Pinned {
			d.Pinned = append(d.Pinned, i)
		}
	}
	return d
}
