package value

import (
	"fmt"
	"math"
)

// Values share their parts, so one that holds itself twice doubles at each turn of a
// loop and takes no memory until it is written out. These limits are of the written form.
const (
	MaxSize = 1 << 30
	// MaxDepth leaves room for the records around a value: JSON is read to 10,000 levels.
	MaxDepth = 1000

	sizeOfElement = 8
)

var (
	errTooLarge = fmt.Errorf("the value would pass the limit of %d GB when written out", MaxSize>>30)
	errTooDeep  = fmt.Errorf("the value would pass the limit of %d levels of lists and maps", MaxDepth)
)

// Scale adds up the sizes of values. The zero Scale is empty.
type Scale struct{ size int }

// Add fails if v is deeper than [MaxDepth], or takes the sum past [MaxSize].
func (s *Scale) Add(v any) error { return s.add(v, MaxDepth) }

// CheckSize fails if v is too large or too deep to keep.
func CheckSize(v any) error { return new(Scale).Add(v) }

// checkWritable allows any depth, as a document that was read may have it.
func checkWritable(v any) error { return new(Scale).add(v, math.MaxInt) }

func (s *Scale) add(v any, levels int) error {
	var inner []any
	switch s.size += sizeOfElement; v := v.(type) {
	case string:
		s.size += len(v)
	case []byte:
		s.size += len(v)
	case []int:
		s.size += len(v) * sizeOfElement
	case []string:
		for _, text := range v {
			s.size += sizeOfElement + len(text)
		}
	case []any:
		inner = v
	case Map:
		for _, name := range v.Keys() {
			s.size += len(name)
		}
		inner = v.values
	}
	if s.size > MaxSize {
		return errTooLarge
	} else if levels == 0 && len(inner) > 0 {
		return errTooDeep
	}
	for _, element := range inner {
		if err := s.add(element, levels-1); err != nil {
			return err
		}
	}
	return nil
}
