package utility

import (
	"fmt"
	"math/big"
	"strings"
)

func yes(c *command) error {
	line := []byte("y")
	if len(c.operands) > 0 {
		line = []byte(strings.Join(c.operands, " "))
	}
	block := []byte(strings.Repeat(string(line)+"\n", 1+(64<<10)/(len(line)+1)))
	for c.Context.Err() == nil {
		if _, err := c.Stdout.Write(block); err != nil {
			return err
		}
	}
	return c.Context.Err()
}

// sequence counts in whole units of the last decimal place, so that 0.1 adds up exactly.
func sequence(c *command) error {
	if err := c.needs(1, 3); err != nil {
		return err
	}
	texts := []string{"1", "1", c.operands[len(c.operands)-1]}
	copy(texts, c.operands[:len(c.operands)-1])
	decimals := func(text string) int {
		_, fraction, _ := strings.Cut(text, ".")
		return len(fraction)
	}
	shown := max(decimals(texts[0]), decimals(texts[1]))
	places := max(shown, decimals(texts[2]))
	var numbers [3]*big.Int
	for i, text := range texts {
		var ok bool
		if numbers[i], ok = new(big.Int).SetString(strings.Replace(text, ".", "", 1)+strings.Repeat("0", places-decimals(text)), 10); !ok || text == "" {
			return fmt.Errorf("%q is not a number", text)
		}
	}
	n, step, last := numbers[0], numbers[1], numbers[2]
	if step.Sign() == 0 {
		return fmt.Errorf("the step is 0")
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
	spell := func(n *big.Int) string {
		if places == 0 {
			return n.String()
		}
		return new(big.Rat).SetFrac(n, unit).FloatString(shown)
	}
	width := 0
	if c.has("w") {
		width = max(len(spell(n)), len(spell(last)))
	}
	separator, between := "", c.value("s", "\n")
	started := false
	for ; n.Cmp(last) != step.Sign(); n.Add(n, step) {
		text := spell(n)
		digits := strings.TrimPrefix(text, "-")
		c.print(separator, text[:len(text)-len(digits)], strings.Repeat("0", max(0, width-len(text))))
		if _, err := c.out.WriteString(digits); err != nil || c.Context.Err() != nil {
			return err
		}
		separator, started = between, true
	}
	if started {
		c.print("\n")
	}
	return nil
}
