package calc_test

import (
	"strings"
	"testing"

	"ax/internal/launcher/calc"
)

func TestSums(t *testing.T) {
	const no = "it is not a sum"
	for sum, want := range map[string]string{
		"0.1+0.2": "0.3", "1,200 * 3": "3,600", "200 + 10%": "220", "200-10%": "180", "15% of 80": "12", "80*15%": "12", "10% + 20%": "0.3",
		"1/3": "0.333333333333", "1/3*3": "1", "2^64": "18,446,744,073,709,551,616", "-2^2": "-4", "2^-2": "0.25", "2^3^2": "512", "sqrt(1.21)": "1.1",
		"100-200-300": "-400", "0-123456.5": "-123,456.5", "１２×３": "36", "₩10,000/4": "2,500", "35,000원 x 3": "105,000", "010+1": "11", "08*2": "16", "1e3+1": "1,001",
		"round(2.5)": "3", "abs(1-4)": "3", "log(1000)": "3", "10^40": "1e+40", "=5": "5", "=2027-01-02": "2,024", "1000*1.05^10": "1,628.89462677744140625",
		"1/0": "division by zero", "9^9^9": "the result is too large", "sqrt(-1)": "the result is not a real number",
		"2027": no, "2027-01-02": no, "010-1234-5678": no, "1,5+1": no, "1,2345+1": no, "1+": no, "1/": no, "(1+2": no, "report": no, "": no, "1 2+3": no, "50%": no,
	} {
		result, err := calc.Evaluate(sum)
		got := result.Text
		if err != nil {
			got = err.Error()
		}
		if got != want || result.Plain != strings.ReplaceAll(result.Text, ",", "") {
			t.Errorf("%s: got %s and %s, want %s", sum, got, result.Plain, want)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	f.Add("(1,000+2.5%)^2/sqrt(3)")
	f.Add("1e-999/3*1e999^9")
	f.Add("1e999/3")
	f.Fuzz(func(t *testing.T, sum string) {
		if result, err := calc.Evaluate(sum); err == nil && result.Plain == "" {
			t.Error("there is neither a result nor an error")
		}
	})
}
