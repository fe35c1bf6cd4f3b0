package policy

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

// A document is Settings as a struct with a field for each key. With that the TOML and
// JSON libraries check types, find unknown keys and keep the order, as for any other struct.
var documentType = sync.OnceValue(func() reflect.Type {
	return reflect.StructOf(append(fieldsOf(topKeys),
		field("Apps", "apps", reflect.MapOf(reflect.TypeFor[string](), reflect.StructOf(fieldsOf(appKeys)))),
		field("Part", "part", reflect.TypeFor[Part]())))
})

func fieldsOf(keys []key) (fields []reflect.StructField) {
	for n, k := range keys {
		fields = append(fields, field(fmt.Sprint("Key", n), k.name, k.valueType))
	}
	return fields
}

// field is nil or empty when the key is not set.
func field(goName, name string, valueType reflect.Type) reflect.StructField {
	tag := `toml:"%s,omitempty" json:"%[1]s,omitempty"`
	if !isCollection(valueType) {
		tag, valueType = `toml:"%s" json:"%[1]s,omitempty"`, reflect.PointerTo(valueType)
	}
	return reflect.StructField{Name: goName, Type: valueType, Tag: reflect.StructTag(fmt.Sprintf(tag, name))}
}

func isCollection(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Map }

// document returns a pointer to a new one.
func (s Settings) document() any {
	doc := reflect.New(documentType()).Elem()
	s.top.fill(doc, topKeys)
	doc.FieldByName("Part").Set(reflect.ValueOf(s.Part))
	apps := doc.FieldByName("Apps")
	apps.Set(reflect.MakeMap(apps.Type()))
	for pattern, t := range s.apps {
		entry := reflect.New(apps.Type().Elem()).Elem()
		t.fill(entry, appKeys)
		apps.SetMapIndex(reflect.ValueOf(pattern), entry)
	}
	return doc.Addr().Interface()
}

func (t table) fill(fields reflect.Value, keys []key) {
	for n, k := range keys {
		if value, set := t[k.name]; set {
			if !isCollection(k.valueType) {
				fields.Field(n).Set(reflect.New(k.valueType))
			}
			reflect.Indirect(fields.Field(n)).Set(reflect.ValueOf(value))
		}
	}
}

// decoded is the settings in the document that decode fills.
func decoded(decode func(document any) error) (s Settings, err error) {
	doc := reflect.New(documentType())
	if err := decode(doc.Interface()); err != nil {
		return s, err
	}
	s.top, s.apps, s.Part = tableOf(doc.Elem(), topKeys), map[string]table{}, as[*Part](doc.Elem().FieldByName("Part").Interface())
	for pattern, entry := range doc.Elem().FieldByName("Apps").Seq2() {
		s.apps[pattern.String()] = tableOf(entry, appKeys)
	}
	return s, nil
}

func tableOf(fields reflect.Value, keys []key) table {
	t := table{}
	for n, k := range keys {
		t.set(k.name, reflect.Indirect(fields.Field(n)))
	}
	return t
}

// set leaves out a value that is missing or empty.
func (t table) set(name string, value reflect.Value) {
	if value.IsValid() && (!isCollection(value.Type()) || value.Len() > 0) {
		t[name] = value.Interface()
	}
}

// MarshalJSON writes the keys in their order, so that equal settings have equal digests.
func (s Settings) MarshalJSON() ([]byte, error) { return json.Marshal(s.document()) }

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Settings) UnmarshalJSON(data []byte) (err error) {
	*s, err = decoded(func(document any) error { return json.Unmarshal(data, document) })
	return err
}
