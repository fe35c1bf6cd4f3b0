package policy

import (
	"cmp"
	_ "embed" // for Cautious
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"place/internal/suggest"
	"place/internal/tomlfile"
	"place/model"
)

// FileName is where a folder of tables has its policy.
const FileName = "policy.toml"

// Cautious is a commented policy to start from.
//
//go:embed cautious.toml
var Cautious []byte

// Read returns a policy file's settings and its digest.
func Read(path string) (Settings, string, error) {
	text, err := model.ReadText(path)
	if err != nil {
		return Settings{}, "", err
	}
	s, err := Parse(path, text.Bytes)
	return s, text.Digest, err
}

var form = tomlfile.Form{Example: `max-moves = "5%" or drain = ["machine_1"]`, UnknownKey: unknownKey}

// Parse reads TOML. Its error joins an *InputError, with this path, for each unknown key, or is one for the first other fault.
func Parse(path string, text []byte) (Settings, error) {
	var tables map[string]any
	s, err := decoded(func(document any) error {
		return cmp.Or(form.Decode(path, text, document), form.Decode(path, text, &tables))
	})
	if err != nil {
		return s, err
	}
	s.file, s.lines = path, map[string]int{}
	for key, line := range tomlfile.Lines(text, appDepth) {
		name := key[0]
		if name == "apps" && len(key) >= appDepth {
			name = appPath(key[1], key[2])
		}
		s.lines[name] = cmp.Or(s.lines[name], line)
	}
	delete(tables, "part") // only place writes it
	return s, checkForm(path, nil, tables, documentType())
}

// appDepth is the length of an app's key: apps, a pattern and a name.
const appDepth = 3

// Text is a file that Parse reads as these settings.
func (s Settings) Text() ([]byte, error) {
	text, err := toml.Marshal(s.document())
	if err == nil && !utf8.Valid(text) {
		return nil, errors.New("a policy can hold only ids in UTF-8: save the tables in that encoding")
	}
	return text, err
}

// checkForm refuses what the decoder lets pass: a key in capitals, which would override its lower-case
// form, and an empty table where a value belongs, which would read as 0. form is the type that the table was read into.
func checkForm(path string, parent []string, table map[string]any, form reflect.Type) error {
	for _, name := range keys(table) {
		key, valueType := append(slices.Clone(parent), name), typeUnder(form, name)
		inner, isTable := table[name].(map[string]any)
		var cause string
		switch {
		case valueType == nil:
			cause = "unknown key: write it in lower case"
		case isTable && valueType.Kind() != reflect.Map && !slices.Equal(parent, []string{"apps"}):
			cause = "it is a table: write " + name + " = and a value"
		}
		if cause != "" {
			return &model.InputError{File: path, Field: strings.Join(key, "."), Cause: cause}
		}
		if err := checkForm(path, key, inner, valueType); err != nil {
			return err
		}
	}
	return nil
}

// typeUnder is that of a key's value in a map or a document, or nil.
func typeUnder(form reflect.Type, name string) reflect.Type {
	if form.Kind() == reflect.Map {
		return form.Elem()
	}
	if k := slices.Index(tomlfile.Keys(form), name); k >= 0 {
		return form.Field(k).Type
	}
	return nil
}

func unknownKey(key []string) string {
	general, ofApps := append(namesOf(topKeys), "apps", "part"), namesOf(appKeys)
	last := key[len(key)-1]
	switch inApps := len(key) > 2 && key[0] == "apps"; {
	case key[0] == "part":
		return "unknown key: split the fleet again"
	case !inApps:
		return fmt.Sprintf("unknown key: the nearest is %s", suggest.Nearest(key[0], general))
	case suggest.Nearest(last, general) == last:
		return "unknown key for an app: move it above the first [apps] table"
	default:
		return fmt.Sprintf("unknown key for an app: use %s, and quote an id that has a dot", strings.Join(ofApps, ", "))
	}
}
