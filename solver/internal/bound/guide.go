package bound

import (
	"slices"

	"place/model"
)

// Guide is the relaxation's advice: how many machines of each shape to use, how
// many instances they should hold, and which apps suit which.
type Guide struct {
	Shapes      []Shape
	ShapeOf     []int     // by machine
	SupplyDuals []float64 // by machine: what one more like it would save, or below 0 if it costs more than it is worth
	Classes     []Class   // by shape, and then from few instances to many
	// JobPrice is the marginal cost of one more unit of the jobs' CPU all day.
	JobPrice float64
	// Worth is, by app, one instance's reduced cost in its best class: about the share of a machine that it costs. It is above 0.
	Worth []float32

	regrets []float32
}

// Class is the machines of one shape that hold about the same number of instances.
type Class struct {
	Shape    int
	Machines float64
}

// Regrets is, by class, what the bound would rise by if one instance of app had to go there.
func (g *Guide) Regrets(app model.AppID) []float32 {
	return g.regrets[int(app)*len(g.Classes):][:len(g.Classes)]
}

// waste is the CPU under the target that the jobs will not fill. The guide is fitted as if they needed that too.
func (f *fit) waste(load float64) float64 {
	x, waste := f.x, 0.0
	task := x.p.TypicalTaskCPU()
	for c, class := range x.classes {
		waste += f.usual[c] * (x.params.MachineWaste*x.shapes[class.shape].Capacity[model.CPU].Float() + x.params.TaskWaste*task)
	}
	return min(waste, load/2)
}

func (f *fit) guide() *Guide {
	x := f.x
	g := &Guide{Shapes: x.shapes, JobPrice: f.prices.job[model.CPU], regrets: make([]float32, len(x.p.Apps)*len(x.classes))}
	g.ShapeOf, g.SupplyDuals = make([]int, len(x.p.Machines)), make([]float64, len(x.p.Machines))
	for s, shape := range x.shapes {
		for _, m := range shape.Machines {
			g.ShapeOf[m], g.SupplyDuals[m] = s, f.prices.shapes[s].supplyDual-(x.objective.Price(m)-shape.price)
		}
	}
	for c, class := range x.classes {
		g.Classes = append(g.Classes, Class{class.shape, f.usual[c]})
	}
	g.Worth = make([]float32, len(x.p.Apps))
	costs := make([]float64, len(x.classes))
	for _, a := range x.apps {
		x.classCosts(costs, f.prices, &a)
		least, regrets := slices.Min(costs), g.Regrets(a.id)
		g.Worth[a.id] = float32(max(least, x.params.MinWorth))
		for c := range costs {
			regrets[c] = float32(min(costs[c]-least, x.params.MaxRegret))
		}
	}
	return g
}
