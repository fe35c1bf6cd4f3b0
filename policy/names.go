package policy

import (
	"fmt"
	"regexp"
	"strings"

	"place/internal/suggest"
)

// labelKind starts the kind of a label's values, since a label may be called machine or app.
const labelKind = "label "

// names are the ids of one kind that a policy may refer to.
type names struct {
	kind  string
	all   []string
	index map[string]int

	unlisted *names // ids that are real, but have no row
}

func newNames[T any](kind string, items []T, nameOf func(*T) string) *names {
	n := &names{kind: kind, index: make(map[string]int, len(items))}
	for k := range items {
		n.all = append(n.all, nameOf(&items[k]))
		n.index[n.all[k]] = k
	}
	return n
}

// match lists what a word names.
func (n *names) match(word Word) (found []int) {
	pattern := word.pattern()
	if k, known := n.index[string(word)]; known && pattern == nil {
		return []int{k}
	}
	if pattern == nil {
		return nil
	}
	prefix := word[:strings.IndexAny(string(word), "*?")] // far quicker to compare than the pattern
	for k, name := range n.all {
		if strings.HasPrefix(name, string(prefix)) && pattern.MatchString(name) {
			found = append(found, k)
		}
	}
	return found
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// pattern is nil for a word without * and ?. Unlike path.Match, it gives no meaning to / and \, which ids may hold.
func (w Word) pattern() *regexp.Regexp {
	if !strings.ContainsAny(string(w), "*?") {
		return nil
	}
	return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(string(w), "?"))) + "$")
}

// Matches returns a test of whether the list names an id.
func (l List) Matches() func(id string) bool {
	exact := map[string]bool{}
	var patterns []*regexp.Regexp
	for _, word := range l {
		exact[string(word)] = true
		if word.pattern() != nil {
			patterns = append(patterns, word.pattern())
		}
	}
	return func(id string) bool {
		for _, pattern := range patterns {
			if pattern.MatchString(id) {
				return true
			}
		}
		return exact[id]
	}
}

func (n *names) missing(word Word) string {
	text := fmt.Sprintf("no %s matches %q", strings.TrimPrefix(n.kind, labelKind), word)
	if near := suggest.Nearest(string(word), n.all); near != "" {
		text += fmt.Sprintf("; the nearest is %q", near)
	}
	return text
}
