package policy

import (
	"cmp"
	_ "embed" // for Cautious
	"errors"
	"fmt"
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
	var s Settings
	var document map[string]any
	if err := cmp.Or(form.Decode(path, text, &s), form.Decode(path, text, &document)); err != nil {
		return s, err
	}
	delete(document, "part") // only place writes it
	return s, checkForm(path, nil, document)
}

// Text is a file that Parse reads as these settings.
func (s Settings) Text() ([]byte, error) {
	text, err := toml.Marshal(s)
	if err == nil && !utf8.Valid(text) {
		return nil, errors.New("a policy can hold only ids in UTF-8: save the tables in that encoding")
	}
	return text, err
}

// checkForm refuses what the decoder lets pass: a key in capitals, which would
// override its lower-case form, and an empty table where a value belongs, which would read as 0.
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

func unknownKey(key []string) string {
	general, ofApps := tomlfile.Keys[Settings](), tomlfile.Keys[AppSettings]()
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
