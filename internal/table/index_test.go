package table

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheIndexTellsApartLongNamesThatStartAlike(t *testing.T) {
	const names = 3000
	nameOf := func(k int) string { return strings.Repeat("x", k%40) + strconv.Itoa(k) }
	x := NewIndex(names + 1)
	for k := range names {
		_, isNew := x.add(nameOf(k))
		assert.True(t, isNew)
	}
	for k := range names {
		number, _ := x.Find(nameOf(k))
		assert.EqualValues(t, k, number)
		assert.False(t, x.Has(nameOf(names+k)))
	}
	number, isNew := x.add(nameOf(39))
	assert.EqualValues(t, 39, number)
	assert.False(t, isNew)
}
