package policy

import "place/model"

var _ = define(Key[Share]{
	name: "target-cpu", order: 6,
	usage: "the `share` of CPU above which a machine costs extra (default 50%)",
	adjust: func(rules *model.RuleSet, target Share) error {
		rules.TargetCPU = target.part().Float()
		return nil
	},
})
