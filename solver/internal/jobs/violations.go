package jobs

// violations is the set of violated constraints, with the size of each violation at weight 1.
type violations struct {
	violated []int
	index    []int // by constraint: its place in violated
	size     []float64
	total    float64
}

func newViolations(constraints int) violations {
	return violations{index: make([]int, constraints), size: make([]float64, constraints)}
}

// set notes the size of a constraint's violation, which is 0 if it holds.
func (v *violations) set(constraint int, size float64) {
	was := v.size[constraint]
	v.size[constraint], v.total = size, v.total+size-was
	switch {
	case was == 0 && size > 0:
		v.index[constraint], v.violated = len(v.violated), append(v.violated, constraint)
	case was > 0 && size == 0:
		at, last := v.index[constraint], v.violated[len(v.violated)-1]
		v.violated[at], v.index[last] = last, at
		v.violated = v.violated[:len(v.violated)-1]
	}
}
