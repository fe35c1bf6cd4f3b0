// Package present words the results of commands, and shows the progress of a search.
package present

import (
	"bytes"
	"encoding/json"
	"io"
)

// Result is what a command prints: its Text for people, or its fields as JSON.
type Result interface{ Text() string }

// Bytes is what Write prints.
func Bytes(result Result, asJSON bool) []byte {
	var text bytes.Buffer
	_ = Write(&text, result, asJSON) // neither a Buffer nor these types can fail
	return text.Bytes()
}

// Write prints a command's result for people, or as JSON.
func Write(out io.Writer, result Result, asJSON bool) error {
	if !asJSON {
		_, err := io.WriteString(out, result.Text())
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
