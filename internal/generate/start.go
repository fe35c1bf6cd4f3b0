package generate

import (
	"fmt"

	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// place gives the instances their starting machines without regard to cost, so some machines are very full and others nearly
// empty. An instance that fits nowhere is dropped.
func (g generator) place() {
	ledger := migrate.NewLedger(g.p, model.Semifinal(), kernel.Supported()[0])
	shard := ledger.Whole(new(random.New(g.Uint64())))
	size := len(g.p.Machines)
	var placed []model.Instance
	for i, inst := range g.p.Instances {
		first := int(float64(size) * g.Float64() * g.Float64())
		// Random probes get away from the full machines quickly. A linear scan then misses none.
		const randomProbes = 20
		for try := range randomProbes + size {
			m := model.MachineID((first + try) % size)
			if 0 < try && try < randomProbes {
				m = model.MachineID(g.IntN(size))
			}
			if shard.Move(migrate.Transfer{Instance: model.InstanceID(i), To: m}) {
				placed = append(placed, model.Instance{Name: fmt.Sprint("inst_", len(placed)+1), App: inst.App, Home: m})
				break
			}
		}
	}
	g.p.Instances = placed
}
