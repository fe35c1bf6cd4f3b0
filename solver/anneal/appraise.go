package anneal

import (
	"math"

	"place/migrate"
	"place/model"
)

// appraisal is what one more machine like some others would bring, if the load
// spread onto it as it lies on them.
type appraisal struct {
	relief     float64 // less excess to pay for
	valley     float64 // the mean cores that such a machine has free under the line
	valleyGain float64 // more mean cores under the line, in the whole fleet
	jobRelief  float64 // what those would cost on machines that run only jobs
}

// appraise takes derivatives with respect to capacity: a machine that grows by
// a part ε lowers its use u by ε·u.
func appraise(l *migrate.Ledger, rules model.RuleSet, machines []model.MachineID) appraisal {
	const rounding = 1e-6 // a machine that is exactly on the line pays nothing
	var a appraisal
	each := 1 / float64(len(machines)*l.Problem.Slots)
	fullMachine := rules.FullJobMachine()
	for _, m := range machines {
		share, cores := float64(l.Table.Share(m)), l.Problem.Machines[m].Capacity[model.CPU].Float()
		weight := rules.Weight(l.Count(m))
		for _, room := range l.Room(m)[:l.Problem.Slots] {
			if use := 1 - float64(room)*share; use > rules.Line+rounding {
				slope := math.Exp(use - rules.Line)
				a.relief += each * weight * (use*slope - (slope - 1))
			} else {
				a.valley += each * (rules.Line - use) * cores
				a.valleyGain += each * rules.Line * cores
				a.jobRelief += each * rules.Line * fullMachine
			}
		}
	}
	return a
}
