package document

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"ax/engine/failure"
)

// ChartType is how a chart draws its numbers.
type ChartType string

// The types of chart. Bar stands upright.
const (
	Bar           ChartType = "bar"
	HorizontalBar ChartType = "hbar"
	Stacked       ChartType = "stacked"
	Line          ChartType = "line"
	Area          ChartType = "area"
	Pie           ChartType = "pie"
	Donut         ChartType = "donut"
)

// ChartTypeNamed reads a type's name, or one that people and models use for it.
func ChartTypeNamed(name string) (ChartType, error) {
	squeezed := strings.NewReplacer(" ", "", "_", "", "-", "", "chart", "", "graph", "", "차트", "", "그래프", "").Replace(strings.ToLower(name))
	switch squeezed {
	case "", "bar", "column", "groupedbar", "막대", "세로막대":
		return Bar, nil
	case "hbar", "barh", "horizontal", "horizontalbar", "가로막대":
		return HorizontalBar, nil
	case "stacked", "stackedbar", "stackedcolumn", "누적", "누적막대":
		return Stacked, nil
	case "line", "선", "꺾은선":
		return Line, nil
	case "area", "영역":
		return Area, nil
	case "pie", "원", "원형", "파이":
		return Pie, nil
	case "donut", "doughnut", "도넛":
		return Donut, nil
	}
	return "", failure.New(failure.Input, "the type %q is not one of: bar, hbar, stacked, line, area, pie, donut", name)
}

// Chart shows one or more series of numbers against the same labels.
type Chart struct {
	Type     ChartType
	Title    string
	Category string // what the labels are; may be empty
	Labels   []string
	Series   []Series
	Percent  bool // the values are fractions, shown as percentages
}

// Series has a value for each label. NaN is a gap.
type Series struct {
	Name   string
	Values []float64
}

// Limits of a chart.
const (
	MaxLabels = 2000
	MaxSeries = 12 // as many as a mood has colours for
	maxValue  = 1e18
)

// MostMarkers is the most points that a line marks with dots.
const MostMarkers = 31

// IsRound reports whether the chart shows shares of a whole.
func (c *Chart) IsRound() bool { return c.Type == Pie || c.Type == Donut }

// HasLegend reports whether the series need naming. One alone is named by the title.
func (c *Chart) HasLegend() bool { return len(c.Series) > 1 || c.Title == "" && c.Series[0].Name != "" }

// Validate refuses a chart that would mislead, or that nobody could read.
func (c *Chart) Validate() error {
	values := c.values()
	switch {
	case len(values) == 0:
		return failure.New(failure.Input, "there are no numbers to draw")
	case max(slices.Max(values), -slices.Min(values)) > maxValue:
		return failure.New(failure.Limit, "a number passes the limit of %g", maxValue)
	case !c.IsRound():
		return nil
	case len(c.Series) > 1:
		return failure.New(failure.Input, "a %s shows one column of numbers, but there are %d: keep one, or use bar", c.Type, len(c.Series))
	case len(c.Labels) > MaxSeries:
		return failure.New(failure.Input, "a %s has at most %d slices, but there are %d: use hbar", c.Type, MaxSeries, len(c.Labels))
	case slices.Min(values) < 0 || slices.Max(values) == 0:
		return failure.New(failure.Input, "a %s cannot show negative numbers, or only zeros: use bar", c.Type)
	}
	return nil
}

func (c *Chart) values() []float64 {
	var all []float64
	for _, series := range c.Series {
		all = append(all, series.Values...)
	}
	return slices.DeleteFunc(all, math.IsNaN)
}

// Decimals is how many places the values are shown with: those that they have, up to about four digits in all.
func (c *Chart) Decimals() int {
	values, scale, largest := c.values(), 1.0, 0.0
	if c.Percent {
		scale = 100
	}
	decimals := 0
	for _, v := range values {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(v*scale, 'f', 9, 64), ".")
		decimals, largest = max(decimals, len(strings.TrimRight(fraction, "0"))), max(largest, math.Abs(v*scale))
	}
	return min(decimals, max(2, 2-int(math.Floor(math.Log10(max(largest, 1e-9))))))
}

// Format writes a value as the chart shows it.
func (c *Chart) Format(v float64, decimals int) string {
	unit := ""
	if c.Percent {
		v, unit = v*100, "%"
	}
	whole, fraction, found := strings.Cut(strconv.FormatFloat(math.Abs(v), 'f', decimals, 64), ".")
	n, _ := strconv.ParseFloat(whole, 64)
	text := humanize.Commaf(n)
	if found {
		text += "." + fraction
	}
	if v < 0 && strings.ContainsAny(text, "123456789") {
		text = "-" + text
	}
	return text + unit
}

// ExcelFormat is [Chart.Format] as Excel's format code.
func (c *Chart) ExcelFormat() string {
	code := strings.TrimSuffix("#,##0."+strings.Repeat("0", c.Decimals()), ".")
	if c.Percent {
		code += "%"
	}
	return code
}

// ShowsValues reports whether each point has room for its number, in a chart of a size in ems.
func (c *Chart) ShowsValues(width, height float64) bool {
	points := float64(len(c.Labels) * len(c.Series))
	switch {
	case c.Type == HorizontalBar:
		return points*1.8 < height-6
	case c.Type == Stacked, c.Type == Area, c.Type == Line && len(c.Series) > 1:
		return false
	}
	widest, decimals := 0.0, c.Decimals()
	for _, v := range c.values() {
		widest = max(widest, Measure(Estimate).Of(c.Format(v, decimals), 0))
	}
	if len(c.Series) > 1 {
		widest *= 1.3 // the gaps between groups are of no use to them
	}
	return points*(widest+0.3) < width-widest-3
}

// Description says what the chart shows, for those who cannot see it.
func (c *Chart) Description() string {
	if c.Title != "" {
		return c.Title
	}
	names := make([]string, len(c.Series))
	for i, series := range c.Series {
		names[i] = series.Name
	}
	return strings.Join(names, ", ")
}
