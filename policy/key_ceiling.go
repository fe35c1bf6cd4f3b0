package policy

import "place/model"

var _ = define(Key[Share]{name: "cpu-ceiling", order: 7, usage: "the most of a machine's CPU to use, as a `share`", compile: ceilingOn(model.CPU)})

var _ = define(Key[Share]{name: "memory-ceiling", order: 8, usage: "the most of a machine's memory to use, as a `share`", compile: ceilingOn(model.Memory)})

func ceilingOn(r model.Resource) func(*compiler, Share) error {
	return func(c *compiler, ceiling Share) error {
		if ceiling.part() < model.One { // 100% is the capacity, which unlike a ceiling may never stay breached
			c.p.Dimensions[r].Ceiling, c.p.Dimensions[r].CeilingOrigin = ceiling.part(), c.origin
		}
		return nil
	}
}
