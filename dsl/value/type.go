package value

import (
	"slices"
	"time"
)

// Kind is the outermost shape of a type.
type Kind uint8

// The kinds. Path is a string that names a file; a Number may also be an int.
const (
	Any Kind = iota
	Nil
	Bool
	Int
	Number
	String
	Path
	Date
	Duration
	List
	Object
)

var kindNames = [...]string{"any", "nil", "bool", "int", "number", "string", "path", "date", "duration", "list", "object"}

func (k Kind) String() string { return kindNames[k] }

// KindNamed is the reverse of [Kind.String].
func KindNamed(name string) (Kind, bool) {
	i := slices.Index(kindNames[:], name)
	return Kind(max(i, 0)), i >= 0
}

// Type describes values. One description serves the checker, the validation
// of arguments and inputs, and the JSON Schema that a model sees.
type Type struct {
	Kind   Kind
	Elem   *Type      // a list's elements; an object's entries besides Fields, nil if it has none
	Fields []Property // an object's known entries
	Enum   []any      // if not empty, the only values allowed
}

// Property is a named entry of an object.
type Property struct {
	Name     string
	Type     *Type
	Optional bool
	Expected bool  // optional, and yet required of a model, whose server would otherwise have it come last or not at all
	Offered  []any // for a map, the values that the schema offers; others may be valid too
	Default  any   // nil if there is none
	Doc      string
	Access   string // for a tool's paths: "read" or "write"
}

// The plain types. They are shared, and must not be changed.
var (
	AnyType      = &Type{Kind: Any}
	NilType      = &Type{Kind: Nil}
	BoolType     = &Type{Kind: Bool}
	IntType      = &Type{Kind: Int}
	NumberType   = &Type{Kind: Number}
	StringType   = &Type{Kind: String}
	DateType     = &Type{Kind: Date}
	DurationType = &Type{Kind: Duration}
)

// ListType is a list of elem.
func ListType(elem *Type) *Type { return &Type{Kind: List, Elem: elem} }

// MapType is an object with any keys, each holding elem.
func MapType(elem *Type) *Type { return &Type{Kind: Object, Elem: elem} }

// ObjectType is an object with these entries and no others.
func ObjectType(fields ...Property) *Type { return &Type{Kind: Object, Fields: fields} }

// Field returns the entry called name, or nil.
func (t *Type) Field(name string) *Property {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// Element is Elem, or Any if t has none.
func (t *Type) Element() *Type {
	if t.Elem == nil {
		return AnyType
	}
	return t.Elem
}

// FieldNames lists the known entries in order.
func (t *Type) FieldNames() []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}

// IsText reports whether values of t are strings.
func (t *Type) IsText() bool { return t.Kind == String || t.Kind == Path }

// IsNumeric reports whether values of t are numbers.
func (t *Type) IsNumeric() bool { return t.Kind == Int || t.Kind == Number }

// IsScalar reports whether t is known to be neither a list nor an object.
func (t *Type) IsScalar() bool { return t.Kind != Any && t.Kind != List && t.Kind != Object }

func (t *Type) String() string {
	if t.Kind == List && t.Elem.Kind != Any {
		return "list of " + t.Elem.String()
	}
	return t.Kind.String()
}

// KindOf is the kind of a value.
func KindOf(v any) Kind {
	switch v.(type) {
	case nil:
		return Nil
	case bool:
		return Bool
	case int:
		return Int
	case float64:
		return Number
	case string:
		return String
	case time.Time:
		return Date
	case time.Duration:
		return Duration
	case []any:
		return List
	case Map:
		return Object
	}
	return Any
}

// Join is the narrowest type that covers all of types. Nil fits any type.
func Join(types ...*Type) *Type {
	joined := NilType
	for _, t := range types {
		joined = join(joined, t)
	}
	if joined.Kind == Nil {
		return AnyType
	}
	return joined
}

func join(a, b *Type) *Type {
	switch {
	case a == b, b.Kind == Nil:
		return a
	case a.Kind == Nil:
		return b
	case a.IsText() && b.IsText():
		return StringType
	case a.Kind != b.Kind && a.IsNumeric() && b.IsNumeric():
		return NumberType
	case a.Kind != b.Kind:
		return AnyType
	case a.Kind == List:
		return ListType(Join(a.Elem, b.Elem))
	case a.Kind != Object:
		return &Type{Kind: a.Kind}
	case a.Elem != nil || b.Elem != nil || !slices.Equal(a.FieldNames(), b.FieldNames()):
		return MapType(AnyType)
	}
	joined := ObjectType(slices.Clone(a.Fields)...)
	for i, f := range b.Fields {
		joined.Fields[i].Type = Join(joined.Fields[i].Type, f.Type)
		joined.Fields[i].Optional = joined.Fields[i].Optional || f.Optional
	}
	return joined
}

// Accepts reports whether some value of type given could be coerced to t.
// Text is not taken for a number here, as the author can say int() or float().
func (t *Type) Accepts(given *Type) bool {
	switch {
	case t.Kind == Any, given.Kind == Any, given.Kind == Nil:
		return true
	case t.IsText():
		return given.IsScalar()
	case t.Kind == List && given.Kind == List:
		return t.Elem.Accepts(given.Elem)
	case t.Kind == List:
		return given.IsText() && t.Elem.IsText()
	case t.Kind == Date, t.Kind == Duration:
		return given.Kind == t.Kind || given.IsText()
	}
	return t.Kind == given.Kind || t.IsNumeric() && given.IsNumeric()
}
