package table

import (
	"regexp"
	"strings"
)

// LooksLikeFormula reports whether a spreadsheet would try to evaluate a cell with this text.
func LooksLikeFormula(text string) bool { return text != "" && strings.IndexByte("=+-@", text[0]) >= 0 }

// signedName is an id such as -db1. It has no brackets, operators or references to other programs, so nothing can run.
var signedName = regexp.MustCompile(`^[+\-@][\pL\pM\pN_.\-]*$`)

// CouldRun reports whether a spreadsheet could run a function or a command from a cell with this text.
func CouldRun(text string) bool { return LooksLikeFormula(text) && !signedName.MatchString(text) }

// EscapeFormula puts a tab in front of an id that CouldRun, which makes it text to a spreadsheet.
// A Reader trims each field, so it reads the id back unchanged.
func EscapeFormula(id string) string {
	if CouldRun(id) {
		return "\t" + id
	}
	return id
}
