package split

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
	"place/model"
)

func TestEveryRackAndShapeIsDividedEvenly(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		shape, rack := rapid.IntRange(1, rapid.IntRange(1, 60).Draw(t, "shapes")), rapid.Int32Range(0, rapid.Int32Range(0, 60).Draw(t, "racks"))
		p, racks := &model.Problem{}, &model.Label{Name: RackLabel}
		for range rapid.IntRange(1, 300).Draw(t, "machines") {
			p.Machines = append(p.Machines, model.Machine{Capacity: []model.Amount{model.Amount(shape.Draw(t, "shape"))}})
			racks.Of = append(racks.Of, rack.Draw(t, "rack"))
		}
		if rapid.Bool().Draw(t, "labelled") {
			p.Labels = []*model.Label{{Name: "zone"}, racks}
		}
		parts, counts := rapid.IntRange(1, min(12, len(p.Machines))).Draw(t, "parts"), map[string][]int{}
		for m, part := range partition(p, parts) {
			for _, kind := range []string{"all", fmt.Sprint("shape ", p.Machines[m].Capacity), fmt.Sprint("rack ", racks.Of[m])}[:min(3, 2+len(p.Labels))] {
				if counts[kind] == nil {
					counts[kind] = make([]int, parts)
				}
				counts[kind][part]++
			}
		}
		for kind, byPart := range counts {
			require.LessOrEqual(t, slices.Max(byPart)-slices.Min(byPart), 1, "%s: %v", kind, byPart)
		}
	})
}
