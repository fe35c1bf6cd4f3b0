package policy

import (
	"cmp"
	"encoding"
	"reflect"
	"slices"
	"strings"

	"place/model"
)

// Key is a setting at the top of a policy, whose value is a T. Each has a file of its own, which is all there is to it:
// reading and writing, its flag, its line in the summary and the advice on a misspelling all follow from here.
type Key[T any] struct {
	name string
	// order is its place among the keys. That fixes a policy's digest, so a key keeps its order, and a new one takes the next.
	order int
	// usage describes the flag of the same name. There is none without it.
	usage string
	// shared says that split gives each part a share of the limits that the key compiles to, and not the key itself.
	shared bool

	compile func(c *compiler, value T) error          // adds primitives to the problem
	adjust  func(rules *model.RuleSet, value T) error // changes the rule set
}

// appKey is a setting in a table of apps.
type appKey[T any] struct {
	name    string
	order   int
	shared  bool
	compile func(c *compiler, apps []model.AppID, value T) error
}

// key is a Key or an appKey, whatever its type.
type key struct {
	name, usage string
	order       int
	shared      bool
	valueType   reflect.Type
	compile     func(c *compiler, apps []model.AppID, value any) error
	adjust      func(rules *model.RuleSet, value any) error
}

// The keys of each kind, in their order.
var topKeys, appKeys []key

func register(keys *[]key, k key) {
	*keys = append(*keys, k)
	slices.SortFunc(*keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.name, b.name)) })
}

func define[T any](k Key[T]) *Key[T] {
	untyped := key{name: k.name, usage: k.usage, order: k.order, shared: k.shared, valueType: reflect.TypeFor[T]()}
	if k.compile != nil {
		untyped.compile = func(c *compiler, _ []model.AppID, value any) error { return k.compile(c, as[T](value)) }
	}
	if k.adjust != nil {
		untyped.adjust = func(rules *model.RuleSet, value any) error { return k.adjust(rules, as[T](value)) }
	}
	register(&topKeys, untyped)
	return &k
}

func defineForApps[T any](k appKey[T]) *appKey[T] {
	register(&appKeys, key{
		name: k.name, order: k.order, shared: k.shared, valueType: reflect.TypeFor[T](),
		compile: func(c *compiler, apps []model.AppID, value any) error { return k.compile(c, apps, as[T](value)) },
	})
	return &k
}

// as is the zero T for a value that is not set.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// To is the settings that have only this key, with this value.
func (k *Key[T]) To(value T) Settings { return Settings{top: table{k.name: value}} }

// In is the key's value, or the zero T if it is not set.
func (k *Key[T]) In(s Settings) T { return as[T](s.top[k.name]) }

// Name is the key as a file has it.
func (k *Key[T]) Name() string { return k.name }

func namesOf(keys []key) (names []string) {
	for _, k := range keys {
		names = append(names, k.name)
	}
	return names
}

// Flag is the command-line form of a key.
type Flag struct {
	Name, Usage string

	valueType reflect.Type
}

// Flags lists those of all keys.
func Flags() (flags []Flag) {
	for _, k := range topKeys {
		if k.usage != "" {
			flags = append(flags, Flag{k.name, k.usage, k.valueType})
		}
	}
	return flags
}

// Parse is the settings that a flag with this text stands for. A list may be empty, because a script often has nothing to list.
func (f Flag) Parse(text string) (Settings, error) {
	value := reflect.New(f.valueType)
	var err error
	switch into := value.Interface().(type) {
	case *List:
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
			if word := strings.TrimSpace(word); word != "" {
				*into = append(*into, Word(word))
			}
		}
	case encoding.TextUnmarshaler:
		err = into.UnmarshalText([]byte(text))
	default: // such as a bool or a ByLabel, written as in a file
		return Parse("--"+f.Name, []byte(f.Name+" = "+text))
	}
	top := table{}
	top.set(f.Name, value.Elem())
	return Settings{top: top}, err
}
