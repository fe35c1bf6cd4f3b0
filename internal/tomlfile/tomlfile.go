// Package tomlfile reads settings strictly, with errors that a person can act on.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"place/model"
)

// Form holds the wording of errors for one kind of file.
type Form struct {
	Example    string                    // valid TOML, to show in a syntax error
	UnknownKey func(key []string) string // words the error for an unknown key
}

// Decode fills settings from text. If keys are unknown, the error joins a *model.InputError for each. Otherwise it is one
// *model.InputError for the first fault.
func (f Form) Decode(path string, text []byte, settings any) error {
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(settings)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var all []error
		for k := range unknown.Errors {
			all = append(all, fault(path, &unknown.Errors[k], f.UnknownKey(unknown.Errors[k].Key())))
		}
		return errors.Join(all...)
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		return fault(path, bad, f.advise(bad, text))
	}
	if err != nil {
		return &model.InputError{File: path, Cause: strings.TrimPrefix(err.Error(), "toml: ")}
	}
	return nil
}

func fault(path string, e *toml.DecodeError, cause string) error {
	line, _ := e.Position()
	return &model.InputError{File: path, Line: line, Field: strings.Join(e.Key(), "."), Cause: cause}
}

// advise quotes the faulty line and an example, because the library's own message is about its grammar or Go's types.
func (f Form) advise(e *toml.DecodeError, text []byte) string {
	cause := strings.TrimPrefix(e.Error(), "toml: ")
	if strings.Contains(cause, "write") {
		return cause
	}
	if kind, _, mismatch := strings.Cut(cause, " into "); mismatch {
		cause = kind + " here"
	}
	line, _ := e.Position()
	source := bytes.TrimSpace(bytes.Split(text, []byte("\n"))[line-1])
	return fmt.Sprintf("%s, in %.80q: write TOML, such as %s", cause, source, f.Example)
}

// Invalid builds an error for UnmarshalText to return, of a type to which the decoder adds the line number.
func Invalid(text []byte, format string, args ...any) error {
	return unstable.NewParserError(text, "%q %s", text, fmt.Sprintf(format, args...))
}

// Keys lists the TOML keys of a struct type.
func Keys(of reflect.Type) (keys []string) {
	for field := range of.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		keys = append(keys, key)
	}
	return keys
}

// Lines yields the full key and the line of each table and value in valid TOML. It looks into an inline table only if that lies above the given depth.
func Lines(text []byte, depth int) iter.Seq2[[]string, int] {
	return func(yield func([]string, int) bool) {
		line, counted, more := 1, 0, true
		var visit func(parent []string, node *unstable.Node) []string
		visit = func(parent []string, node *unstable.Node) []string {
			key := slices.Clone(parent)
			for parts := node.Key(); parts.Next(); {
				offset := int(parts.Node().Raw.Offset)
				line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
				key = append(key, string(parts.Node().Data))
			}
			more = more && yield(key, line)
			if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable && len(key) < depth {
				for entries := node.Value().Children(); entries.Next(); {
					visit(key, entries.Node())
				}
			}
			return key
		}
		var parser unstable.Parser
		var table []string
		for parser.Reset(text); more && parser.NextExpression(); {
			if node := parser.Expression(); node.Kind == unstable.KeyValue {
				visit(table, node)
			} else {
				table = visit(nil, node)
			}
		}
	}
}
