package policy

import (
	"bytes"
	"cmp"
	_ "embed" // for Cautious
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"place/internal/suggest"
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

// Parse reads TOML. Its error joins an *InputError, with this path, for each unknown key, or is one for the first other fault.
func Parse(path string, text []byte) (Settings, error) {
	var s Settings
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var all []error
		for k := range unknown.Errors {
			all = append(all, fault(path, &unknown.Errors[k], unknownKey(unknown.Errors[k].Key())))
		}
		return s, errors.Join(all...)
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		return s, fault(path, bad, advise(bad, text))
	}
	var document map[string]any
	if err := cmp.Or(err, toml.Unmarshal(text, &document)); err != nil {
		return s, &model.InputError{File: path, Cause: strings.TrimPrefix(err.Error(), "toml: ")}
	}
	return s, checkForm(path, nil, document)
}

// checkForm refuses what the decoder lets pass: a key in capitals, which would
// replace its twin, and an empty table where a value belongs, which would read as 0.
func checkForm(path string, parent []string, table map[string]any) error {
	for _, name := range keys(table) {
		key := append(slices.Clone(parent), name)
		inner, isTable := table[name].(map[string]any)
		var cause string
		switch isSetting := len(key)%2 == 1; { // the others are apps and labels
		case isSetting && name != strings.ToLower(name):
			cause = "unknown key: write it in lower case"
		case isTable && (key[0] != "apps" || len(key) == 3 && name == "max-per-round" || len(key) > 3):
			cause = "it is a table: write " + name + " = and a value"
		}
		if cause != "" {
			return &model.InputError{File: path, Field: strings.Join(key, "."), Cause: cause}
		}
		if err := checkForm(path, key, inner); err != nil {
			return err
		}
	}
	return nil
}

func fault(path string, e *toml.DecodeError, cause string) error {
	line, _ := e.Position()
	return &model.InputError{File: path, Line: line, Field: strings.Join(e.Key(), "."), Cause: cause}
}

// advise shows the line, because the library's message speaks of its grammar or of Go's types.
func advise(e *toml.DecodeError, text []byte) string {
	cause := strings.TrimPrefix(e.Error(), "toml: ")
	if strings.Contains(cause, "write") {
		return cause
	}
	if kind, _, mismatch := strings.Cut(cause, " into "); mismatch {
		cause = kind + " here"
	}
	line, _ := e.Position()
	source := bytes.TrimSpace(bytes.Split(text, []byte("\n"))[line-1])
	return fmt.Sprintf(`%s, in %.80q: write TOML, such as max-moves = "5%%" or drain = ["machine_1"]`, cause, source)
}

func unknownKey(key toml.Key) string {
	general, ofApps := keysOf[Settings](), keysOf[AppSettings]()
	last := key[len(key)-1]
	switch inApps := len(key) > 2 && key[0] == "apps"; {
	case !inApps:
		return fmt.Sprintf("unknown key: the nearest is %s", suggest.Nearest(key[0], general))
	case suggest.Nearest(last, general) == last:
		return "unknown key for an app: move it above the first [apps] table"
	default:
		return fmt.Sprintf("unknown key for an app: use %s, and quote an id that has a dot", strings.Join(ofApps, ", "))
	}
}

func keysOf[T any]() (keys []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}
