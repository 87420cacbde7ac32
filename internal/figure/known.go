package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"ax/dsl/value"
)

// Known is the numbers and dates that some values hold. Signs are left out, as prose says "fell by 5".
type Known struct {
	numbers []float64
	days    map[string]bool
}

// Gather reads a value: the figures in its texts, its numbers and dates, and the lengths of its lists.
func Gather(v any) *Known {
	k := &Known{days: map[string]bool{}}
	k.add(v)
	slices.Sort(k.numbers)
	return k
}

func (k *Known) add(v any) {
	switch v := v.(type) {
	case int:
		k.add(float64(v))
	case float64:
		k.numbers = append(k.numbers, math.Abs(v))
	case time.Time:
		k.add(v.Format(time.DateOnly))
	case []any:
		k.add(len(v))
		for _, element := range v {
			k.add(element)
		}
	case value.Map:
		for key, element := range v.All() {
			k.add(key)
			k.add(element)
		}
	case string:
		for _, f := range Find(v) {
			k.addFigure(f)
		}
	}
}

func (k *Known) addFigure(f Figure) {
	for _, day := range f.days {
		k.days[day], k.days[day[len(day)-len("03-01"):]] = true, true
	}
	if f.days == nil {
		k.numbers = append(k.numbers, f.value)
	}
	if f.percent {
		k.numbers = append(k.numbers, f.value/100)
	}
	// In CSV, 120,450 is two numbers.
	for part := range strings.SplitSeq(f.Text, ",") {
		if n, err := strconv.ParseFloat(part, 64); err == nil && part != f.Text {
			k.numbers = append(k.numbers, n)
		}
	}
}

// Accounts reports whether a known value is the figure, or was rounded or cut to it.
// A bare number may also be in one of the scales.
func (k *Known) Accounts(f Figure, scales []float64) bool {
	if f.days != nil {
		return slices.ContainsFunc(f.days, func(day string) bool { return k.days[day] })
	}
	if f.scaled {
		scales = nil
	}
	if f.percent {
		scales = []float64{0.01}
	}
	return slices.ContainsFunc(append([]float64{1}, scales...), func(scale float64) bool {
		const noise = 1e-6 // of binary fractions
		low, high := (f.value-f.step*(0.5+noise))*scale, (f.value+f.step*(1-noise))*scale
		i, _ := slices.BinarySearch(k.numbers, low)
		return i < len(k.numbers) && k.numbers[i] < high
	})
}
