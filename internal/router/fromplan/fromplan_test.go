package fromplan

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/internal/router"
	"place/internal/spare"
	"place/model"
)

func TestOnlyMemoryWithoutUnitsIsScaled(t *testing.T) {
	for unit, memory := range map[model.Unit]model.Amount{model.Plain: 16 * model.One, model.Bytes: 16 << 30} {
		f := proptest.NewFlat()
		f.Machine(8, 0)
		f.Dimensions[model.Memory].Unit, f.Machines[0].Capacity[model.Memory] = unit, memory
		fleet := &spare.Fleet{Problem: &f.Problem, Rules: model.Semifinal(), Plan: &model.Plan{}}
		source := Source{
			Plan: &spare.Watch{Files: func() []string { return nil }, Load: func() (*spare.Fleet, error) { return fleet, nil }},
			Unit: router.Resources{1, 1024},
		}
		snapshot, err := source.Poll(t.Context())
		require.NoError(t, err)
		assert.InDelta(t, 16*1024, snapshot.Total[router.Memory], 1e-6)
	}
}
