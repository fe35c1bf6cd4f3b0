package model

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

// asCell is an id as plans and tables hold it. One that could run gets a tab in front, which makes
// it text to a spreadsheet. The readers here trim each field, so they read the id as it was.
func asCell(id string) string {
	if CouldRun(id) {
		return "\t" + id
	}
	return id
}
