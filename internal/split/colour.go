package split

import "slices"

// An edge joins two nodes of a bipartite graph, in which no node has more edges than there are colours.
type edge [2]int32

// colouring gives the edges at each node different colours, which Kőnig's theorem says can be done.
type colouring struct {
	edges   []edge
	colour  []int   // by edge
	at      []int32 // by node and colour: the edge, or noEdge
	counts  []int   // by colour
	scratch []int32
}

const noEdge = -1

// colourEdges returns each edge's colour. No two edges at a node share one, and the colours' counts differ by at most one.
func colourEdges(edges []edge, nodes, colours int) []int {
	c := &colouring{edges: edges, colour: make([]int, len(edges)), at: slices.Repeat([]int32{noEdge}, nodes*colours), counts: make([]int, colours)}
	for e, ends := range edges {
		mine := c.rarestFree(ends[0], e)
		if *c.slot(ends[1], mine) != noEdge {
			other := c.rarestFree(ends[1], e)
			c.swap(c.path(ends[1], mine, other), mine, other)
		}
		c.paint(int32(e), mine)
	}
	for c.evenOut(int32(nodes)) {
	}
	return c.colour
}

func (c *colouring) slot(node int32, colour int) *int32 { return &c.at[int(node)*len(c.counts)+colour] }

// rarestFree returns the least used colour that is free at a node. It breaks ties by a hash of salt, so that no colour
// always gets the first edge of a sorted run.
func (c *colouring) rarestFree(node int32, salt int) int {
	best, first := -1, int(uint32(salt)*0x9e3779b1>>16)
	for k := range c.counts {
		if colour := (first + k) % len(c.counts); *c.slot(node, colour) == noEdge && (best < 0 || c.counts[colour] < c.counts[best]) {
			best = colour
		}
	}
	return best
}

// path returns the alternating path of two colours from a node that lacks the second. The slice is valid until the next
// call.
func (c *colouring) path(node int32, first, second int) []int32 {
	c.scratch = c.scratch[:0]
	for e := *c.slot(node, first); e != noEdge; e = *c.slot(node, first) {
		c.scratch = append(c.scratch, e)
		node, first, second = c.edges[e][0]+c.edges[e][1]-node, second, first
	}
	return c.scratch
}

func (c *colouring) swap(path []int32, a, b int) {
	for _, e := range path {
		c.counts[c.colour[e]]--
		for _, node := range c.edges[e] {
			*c.slot(node, c.colour[e]) = noEdge
		}
	}
	for _, e := range path {
		c.paint(e, a+b-c.colour[e])
	}
}

func (c *colouring) paint(e int32, colour int) {
	c.colour[e] = colour
	c.counts[colour]++
	for _, node := range c.edges[e] {
		*c.slot(node, colour) = e
	}
}

// evenOut swaps the commonest colour and the rarest along alternating paths that start and end with the commonest, until
// their counts differ by at most one. It reports whether they differed by more.
func (c *colouring) evenOut(nodes int32) bool {
	common, rare := slices.Index(c.counts, slices.Max(c.counts)), slices.Index(c.counts, slices.Min(c.counts))
	uneven := func() bool { return c.counts[common] > c.counts[rare]+1 }
	needed := uneven()
	for node := int32(0); node < nodes && uneven(); node++ {
		if *c.slot(node, rare) == noEdge {
			if path := c.path(node, common, rare); len(path)%2 == 1 {
				c.swap(path, common, rare)
			}
		}
	}
	return needed
}
