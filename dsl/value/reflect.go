package value

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// structField is an exported field of a Go struct, as its tags describe it.
type structField struct {
	reflect.StructField
	name     string
	optional bool
}

type structInfo struct {
	fields []structField
	keys   *Keys

	mutex   sync.Mutex
	subsets map[string]*Keys // of the values that had empty fields
}

var structInfos sync.Map // reflect.Type → *structInfo

func inspect(t reflect.Type) *structInfo {
	if info, ok := structInfos.Load(t); ok {
		return info.(*structInfo)
	}
	info := &structInfo{subsets: map[string]*Keys{}}
	var names []string
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous || !f.IsExported() || name == "-" {
			continue
		}
		name = cmp.Or(name, f.Name)
		info.fields = append(info.fields, structField{f, name, options != ""})
		names = append(names, name)
	}
	info.keys = NewKeys(names...)
	structInfos.Store(t, info)
	return info
}

// From converts Go data to a value. A struct becomes a map by its json tags,
// without its empty omitempty fields; a Go map is sorted by key.
func From(v any) any {
	switch v := v.(type) {
	case nil, bool, int, float64, string, []byte, time.Duration, Map, Unreadable:
		return v
	case time.Time:
		return portable(v)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = From(element)
		}
		return list
	}
	return fromReflect(reflect.ValueOf(v))
}

func fromReflect(v reflect.Value) any {
	switch {
	case v.CanInt():
		return int(v.Int())
	case v.CanUint():
		return int(v.Uint())
	case v.CanFloat():
		return v.Float()
	}
	switch v.Kind() {
	case reflect.Bool:
		return v.Bool()
	case reflect.String:
		return v.String()
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return From(v.Elem().Interface())
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = From(v.Index(i).Interface())
		}
		return list
	case reflect.Map:
		return fromGoMap(v)
	case reflect.Struct:
		return fromStruct(v)
	}
	return fmt.Sprint(v.Interface())
}

func fromGoMap(v reflect.Value) Map {
	type entry struct {
		name  string
		value any
	}
	entries := make([]entry, 0, v.Len())
	for key, element := range v.Seq2() {
		name, _ := Text(From(key.Interface()))
		entries = append(entries, entry{name, From(element.Interface())})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	var b Builder
	for _, e := range entries {
		b.Set(e.name, e.value)
	}
	return b.Map()
}

func fromStruct(v reflect.Value) Map {
	info := inspect(v.Type())
	values, present := make([]any, 0, len(info.fields)), make([]byte, 0, 32)
	for i := range info.fields {
		f := &info.fields[i]
		field := v.FieldByIndex(f.Index)
		switch {
		case f.optional && field.IsZero():
			continue
		case field.Kind() == reflect.String:
			values = append(values, field.String())
		default:
			values = append(values, From(field.Interface()))
		}
		present = binary.AppendUvarint(present, uint64(i))
	}
	if len(values) == len(info.fields) {
		return info.keys.Map(values...)
	}
	return info.keysOf(present).Map(values...)
}

// keysOf names some of the fields, given as their numbers in varints.
func (info *structInfo) keysOf(present []byte) *Keys {
	info.mutex.Lock()
	defer info.mutex.Unlock()
	keys := info.subsets[string(present)]
	if keys == nil {
		names := []string{}
		for rest := present; len(rest) > 0; {
			i, width := binary.Uvarint(rest)
			names, rest = append(names, info.fields[i].name), rest[width:]
		}
		keys = NewKeys(names...)
		info.subsets[string(present)] = keys
	}
	return keys
}

// Into stores v in the Go variable that target points to: the reverse of
// [From]. Entries for which a struct has no field are ignored.
func Into(v, target any) error { return into(v, reflect.ValueOf(target).Elem()) }

func into(v any, target reflect.Value) error {
	if v == nil {
		return nil
	}
	source := reflect.ValueOf(v)
	if source.Type().AssignableTo(target.Type()) {
		target.Set(source)
		return nil
	}
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		return into(v, target.Elem())
	}
	switch v := v.(type) {
	case string, bool, float64, int:
		if source.Kind() == target.Kind() || source.CanInt() && (target.CanInt() || target.CanUint() || target.CanFloat()) {
			target.Set(source.Convert(target.Type()))
			return nil
		}
	case []any:
		if target.Kind() == reflect.Slice {
			target.Set(reflect.MakeSlice(target.Type(), len(v), len(v)))
			for i, element := range v {
				if err := into(element, target.Index(i)); err != nil {
					return err
				}
			}
			return nil
		}
	case Map:
		return intoObject(v, target)
	}
	return fmt.Errorf("cannot use %s as %s", Describe(v), target.Type())
}

func intoObject(m Map, target reflect.Value) error {
	switch target.Kind() {
	case reflect.Struct:
		for _, f := range inspect(target.Type()).fields {
			if err := into(m.Get(f.name), target.FieldByIndex(f.Index)); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
		}
		return nil
	case reflect.Map:
		target.Set(reflect.MakeMapWithSize(target.Type(), m.Len()))
		for name, v := range m.All() {
			element := reflect.New(target.Type().Elem()).Elem()
			if err := into(v, element); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			target.SetMapIndex(reflect.ValueOf(name).Convert(target.Type().Key()), element)
		}
		return nil
	}
	return fmt.Errorf("cannot use a map as %s", target.Type())
}

// TypeFor describes the Go type T. Struct fields take these tags:
//
//	json:"name,omitempty"  the name; omitempty makes the field optional
//	expected:"true"        an optional field that the schema shows as required
//	offers:"a,b"           for a map, the values that the schema offers a model
//	doc:"..."              what it is for
//	default:"..."          its value when absent, read by the field's type
//	enum:"a,b"             the values that it, or each of its elements, may have
//	path:"read|write"      it holds file paths, used in this way
func TypeFor[T any]() *Type { return typeOfGo(reflect.TypeFor[T]()) }

func typeOfGo(t reflect.Type) *Type {
	switch t {
	case reflect.TypeFor[time.Time]():
		return &Type{Kind: Date}
	case reflect.TypeFor[time.Duration]():
		return &Type{Kind: Duration}
	case reflect.TypeFor[Map]():
		return MapType(AnyType)
	case reflect.TypeFor[[]byte]():
		return &Type{Kind: Any}
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return &Type{Kind: Int}
	case zero.CanFloat():
		return &Type{Kind: Number}
	}
	switch t.Kind() {
	case reflect.Bool:
		return &Type{Kind: Bool}
	case reflect.String:
		return &Type{Kind: String}
	case reflect.Pointer:
		return typeOfGo(t.Elem())
	case reflect.Slice:
		return ListType(typeOfGo(t.Elem()))
	case reflect.Map:
		return MapType(typeOfGo(t.Elem()))
	case reflect.Struct:
		object := &Type{Kind: Object}
		for _, f := range inspect(t).fields {
			object.Fields = append(object.Fields, f.describe())
		}
		return object
	}
	return &Type{Kind: Any}
}

func (f structField) describe() Property {
	p := Property{Name: f.name, Type: typeOfGo(f.Type), Optional: f.optional, Expected: f.Tag.Get("expected") != "", Doc: f.Tag.Get("doc"), Access: f.Tag.Get("path")}
	leaf := &p.Type
	for (*leaf).Elem != nil {
		leaf = &(*leaf).Elem
	}
	if offered := f.Tag.Get("offers"); offered != "" {
		p.Offered = From(strings.Split(offered, ",")).([]any)
	}
	if p.Access != "" {
		*leaf = &Type{Kind: Path}
	}
	if enum := f.Tag.Get("enum"); enum != "" {
		*leaf = &Type{Kind: String, Enum: From(strings.Split(enum, ",")).([]any)}
	}
	if text, ok := f.Tag.Lookup("default"); ok {
		v, err := p.Type.Coerce(text)
		if err != nil {
			panic(fmt.Sprintf("default of field %s: %v", f.Name, err))
		}
		p.Default, p.Optional = v, true
	}
	return p
}
