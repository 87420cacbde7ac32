package plot

import (
	"math"
	"slices"
	"strings"

	"ax/internal/document"
)

// scale is an axis of round numbers.
type scale struct {
	low, high, step float64
	decimals        int
}

func scaleOf(chart *document.Chart) scale {
	low, high := math.Inf(1), math.Inf(-1)
	for i := range chart.Labels {
		var sums [2]float64
		for _, series := range chart.Series {
			if v := series.Values[i]; !math.IsNaN(v) {
				if chart.Type == document.Stacked || chart.Type == document.Area {
					_, v = stack(&sums, v)
				}
				low, high = min(low, v), max(high, v)
			}
		}
	}
	// As in Excel, a line that keeps far from zero gets an axis without it.
	if chart.Type != document.Line || low < high*5/6 || low <= 0 || high-low < high*1e-9 {
		low, high = min(low, 0), max(high, 0)
	}
	if high-low < 1e-12 {
		high = 1
	}
	pad := (high - low) * 0.06 // room for the numbers on the bars
	if low != 0 {
		low -= pad
	}
	if high != 0 {
		high += pad
	}
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / 6))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor*6 >= high-low || factor == 10 {
			step *= factor
			break
		}
	}
	decimals := -int(math.Floor(math.Log10(step) + 1e-9))
	if chart.Percent {
		decimals -= 2
	}
	return scale{math.Floor(low/step) * step, math.Ceil(high/step) * step, step, max(0, decimals)}
}

// stack piles positive values upwards and negative ones downwards.
func stack(sums *[2]float64, v float64) (from, to float64) {
	sum := &sums[0]
	if v < 0 {
		sum = &sums[1]
	}
	from = *sum
	*sum += v
	return from, *sum
}

func (s scale) ticks() []float64 {
	ticks := make([]float64, int(math.Round((s.high-s.low)/s.step))+1)
	for i := range ticks {
		ticks[i] = s.low + float64(i)*s.step
	}
	return ticks
}

// axes place a value at a position along the labels, where label i spans i to i+1.
type axes struct {
	*painter
	scale
	left, right float64
	sideways    bool
}

func (a *axes) at(position, v float64) Point {
	along, up := position/float64(len(a.chart.Labels)), (v-a.low)/(a.high-a.low)
	if a.sideways {
		return Point{a.left + up*(a.right-a.left), a.top + along*(a.bottom-a.top)}
	}
	return Point{a.left + along*(a.right-a.left), a.bottom - up*(a.bottom-a.top)}
}

func (p *painter) widest(texts []string) (width float64) {
	for _, text := range texts {
		width = max(width, p.widthOf(text))
	}
	return width
}

func (p *painter) drawAxes() {
	a := &axes{painter: p, scale: scaleOf(p.chart), right: p.Width - 6, sideways: p.chart.Type == document.HorizontalBar}
	var numbers []string
	for _, tick := range a.ticks() {
		numbers = append(numbers, p.chart.Format(tick, a.decimals))
	}
	p.top += 6
	if a.sideways {
		a.left, a.right = min(p.widest(p.chart.Labels), p.Width*0.35)+10, p.Width-p.widest(numbers)-8
		a.drawSideLabels()
	} else {
		a.left = p.widest(numbers) + 8
		a.drawFootLabels()
	}
	count := float64(len(p.chart.Labels))
	every := int(math.Ceil((p.widest(numbers) + 6) * float64(len(numbers)-1) / (a.right - a.left)))
	for i, tick := range a.ticks() {
		start := a.at(0, tick)
		// Grid lines would run through the points' own numbers.
		if !a.showsValues() {
			p.line(p.colors.Line, 0.6, start, a.at(count, tick))
		}
		if !a.sideways {
			p.label(a.left-6, start.Y, numbers[i], document.Right, p.colors.Muted)
		} else if i%every == 0 {
			p.label(start.X, p.bottom+10, numbers[i], document.Center, p.colors.Muted)
		}
	}
	if p.chart.Type == document.Line {
		a.drawLines()
	} else if p.chart.Type == document.Area && count > 1 {
		a.drawAreas()
	} else {
		a.drawBars()
	}
	base := max(a.low, 0)
	p.line(p.colors.Muted, 0.6, a.at(0, base), a.at(count, base))
}

func (a *axes) drawSideLabels() {
	a.bottom -= 16
	every := int(math.Ceil(textSize * 1.2 * float64(len(a.chart.Labels)) / (a.bottom - a.top)))
	for i := 0; i < len(a.chart.Labels); i += every {
		text := a.measure.Shorten(a.chart.Labels[i], 0, (a.left-9.9)/textSize)
		a.label(a.left-6, a.at(float64(i)+0.5, 0).Y, text, document.Right, a.colors.Text)
	}
}

// drawFootLabels wraps a few labels. Of many, such as days, it shows every so many.
func (a *axes) drawFootLabels() {
	const mostWrapped, mostLines = 16, 3
	slot, every := (a.right-a.left)/float64(len(a.chart.Labels)), 1
	if len(a.chart.Labels) > mostWrapped {
		every = int(math.Ceil((min(a.widest(a.chart.Labels), 90) + 6) / slot))
	}
	room := (slot*float64(every) - 3) / textSize
	var wrapped [][][]document.Span
	for i := 0; i < len(a.chart.Labels); i += every {
		lines := a.measure.Wrap(document.Plain(a.chart.Labels[i]), room)
		if len(lines) > mostLines {
			lines = append(lines[:mostLines-1], document.Plain(a.measure.Shorten(document.Text(slices.Concat(lines[mostLines-1:]...)), 0, room)))
		}
		wrapped = append(wrapped, lines)
	}
	tallest := slices.MaxFunc(wrapped, func(x, y [][]document.Span) int { return len(x) - len(y) })
	a.bottom -= float64(len(tallest))*textSize*lineSpace + 5
	for i, lines := range wrapped {
		for n, line := range lines {
			text := strings.TrimSpace(document.Text(line))
			x := min(max(a.at(float64(i*every)+0.5, 0).X, a.widthOf(text)/2), a.Width-a.widthOf(text)/2)
			a.label(x, a.bottom+11+float64(n)*textSize*lineSpace, text, document.Center, a.colors.Text)
		}
	}
}

func (a *axes) showsValues() bool { return a.chart.ShowsValues(a.Width/textSize, a.Height/textSize) }

// valueWriter puts a number beyond its point, if the chart has room for numbers.
func (a *axes) valueWriter() func(at Point, v float64) {
	shown, decimals := a.showsValues(), a.chart.Decimals()
	return func(at Point, v float64) {
		switch text := a.chart.Format(v, decimals); {
		case !shown:
		case !a.sideways:
			a.label(at.X, at.Y-math.Copysign(8, v), text, document.Center, a.colors.Text)
		case v < 0:
			a.label(a.at(0, 0).X+4, at.Y, text, document.Left, a.colors.Text)
		default:
			a.label(at.X+4, at.Y, text, document.Left, a.colors.Text)
		}
	}
}

func (a *axes) drawBars() {
	stacked, bars := a.chart.Type == document.Stacked || a.chart.Type == document.Area, float64(len(a.chart.Series))
	if stacked {
		bars = 1
	}
	const gap = 0.7 // of a bar's width, between groups
	width, writeValue := 1/(bars+gap), a.valueWriter()
	for i := range a.chart.Labels {
		var sums [2]float64
		for s, series := range a.chart.Series {
			v := series.Values[i]
			if math.IsNaN(v) {
				continue
			}
			start, from, to := float64(i)+width*gap/2, 0.0, v
			if stacked {
				from, to = stack(&sums, v)
			} else {
				start += width * float64(s)
			}
			a.box(a.colors.SeriesColor(s), a.at(start+width*0.03, from), a.at(start+width*0.97, to))
			writeValue(a.at(start+width/2, to), v)
		}
	}
}

func (a *axes) drawLines() {
	writeValue := a.valueWriter()
	for s, series := range a.chart.Series {
		color := a.colors.SeriesColor(s)
		var run []Point
		for i, v := range append(slices.Clone(series.Values), math.NaN()) {
			if !math.IsNaN(v) {
				run = append(run, a.at(float64(i)+0.5, v))
				writeValue(Point{run[len(run)-1].X, run[len(run)-1].Y - math.Copysign(2, v)}, v)
				continue
			}
			if len(run) > 1 {
				a.line(color, 1.8, run...)
			}
			for n := 0; n < len(run) && (len(run) == 1 || len(series.Values) <= document.MostMarkers); n++ {
				a.fill(color, arc(run[n], 2.6, 0, 1)...)
			}
			run = nil
		}
	}
}

func (a *axes) drawAreas() {
	sums := make([][2]float64, len(a.chart.Labels))
	for s, series := range a.chart.Series {
		var upper, lower []Point
		for i, v := range series.Values {
			if math.IsNaN(v) {
				v = 0
			}
			from, to := stack(&sums[i], v)
			lower, upper = append(lower, a.at(float64(i)+0.5, from)), append(upper, a.at(float64(i)+0.5, to))
		}
		slices.Reverse(lower)
		a.fill(a.colors.SeriesColor(s), append(upper, lower...)...)
	}
}
