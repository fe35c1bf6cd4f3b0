package model

import "slices"

// Priced reports whether any machine has another price than 1.
func (p *Problem) Priced() bool {
	return slices.ContainsFunc(p.Machines, func(m Machine) bool { return m.Price != One })
}

// TypicalPrice is the median of the prices that are above 0.
func (p *Problem) TypicalPrice() Amount {
	var prices []Amount
	for m := range p.Machines {
		if price := p.Machines[m].Price; price > 0 {
			prices = append(prices, price)
		}
	}
	if len(prices) == 0 { // they were left out
		return One
	}
	slices.Sort(prices)
	return prices[len(prices)/2]
}
