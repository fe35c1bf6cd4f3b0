package model

import "place/internal/table"

// InputError is an error in an input file. It has the fields File, Line, Field and Cause, of which
// Line and Field are zero where they do not apply.
type InputError = table.Error

// Text is a file's contents, unpacked and without a byte-order mark.
type Text = table.Text

// ReadText reads any of the program's inputs. Its error is an *InputError.
func ReadText(path string) (Text, error) { return table.ReadText(path, fileSizeLimit) }

// Digest is the SHA-256 of some bytes, in hexadecimal.
func Digest(data []byte) string { return table.Digest(data) }

// Packed reports whether a file of this name is gzipped.
func Packed(path string) bool { return table.IsGzipName(path) }

// LooksLikeFormula reports whether a spreadsheet would try to evaluate a cell with this text.
func LooksLikeFormula(text string) bool { return table.LooksLikeFormula(text) }

// CouldRun reports whether a spreadsheet could run a function or a command from a cell with this text.
func CouldRun(text string) bool { return table.CouldRun(text) }
