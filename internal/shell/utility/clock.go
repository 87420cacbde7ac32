package utility

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-strftime"

	"ax/dsl/value"
)

func sleep(c *command) error {
	return c.eachOperand(func(text string) error {
		if text == "infinity" {
			text = "36500d"
		} else if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		duration, err := value.ParseDuration(text)
		if err != nil {
			return err
		}
		select {
		case <-time.After(duration):
		case <-c.Context.Done():
		}
		return nil
	})
}

func date(c *command) error {
	if err := c.needs(0, 1); err != nil {
		return err
	}
	zone := time.Local
	if name := c.Env.Get("TZ").Str; c.has("u") {
		zone = time.UTC
	} else if name != "" {
		var err error
		if zone, err = time.LoadLocation(name); err != nil {
			return err
		}
	}
	when, err := c.chosenTime(zone)
	if err != nil {
		return err
	}
	format, known := "%a %b %e %H:%M:%S %Z %Y", true
	switch {
	case len(c.operands) == 1:
		format, known = strings.CutPrefix(c.operands[0], "+")
	case c.has("I"):
		format, known = map[string]string{"": "%F", "date": "%F", "minutes": "%FT%R%:z", "seconds": "%FT%T%:z"}[c.value("I", "")]
	case c.has("R"):
		format = "%a, %d %b %Y %T %z"
	}
	if !known {
		return fmt.Errorf("unsupported format: write it like +%s", "%Y-%m-%d")
	}
	for rest := format; strings.Contains(rest, "%"); rest = rest[1:] {
		_, rest, _ = strings.Cut(rest, "%")
		length := min(len(rest), 1+len(rest)-len(strings.TrimLeft(rest, "-:")))
		if directive := "%" + rest[:length]; strftime.Format(directive, when) == directive {
			return fmt.Errorf("unsupported format %s", directive)
		}
	}
	c.print(strftime.Format(format, when), "\n")
	return nil
}

// chosenTime is that of -r FILE or -d TEXT, or else now.
func (c *command) chosenTime(zone *time.Location) (time.Time, error) {
	if !c.has("r") {
		return parseTime(c.value("d", ""), zone)
	}
	info, err := c.stat(c.value("r", ""))
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime().In(zone), nil
}

// parseTime reads an optional date, and then shifts such as "yesterday", "+1 week" and "3 days ago".
func parseTime(text string, zone *time.Location) (time.Time, error) {
	if seconds, err := strconv.ParseInt(strings.TrimPrefix(text, "@"), 10, 64); err == nil && text[0] == '@' {
		return time.Unix(seconds, 0).In(zone), nil
	}
	when, words := time.Now().In(zone), strings.Fields(text)
	for n := min(len(words), 2); n > 0; n-- {
		spelled := strings.Join(words[:n], " ")
		if t, err := value.ParseDate(spelled); err == nil {
			when, words = t.In(zone), words[n:]
			if _, err := time.Parse(time.RFC3339, spelled); err != nil { // it names no zone
				when = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
			}
			break
		}
	}
	shifts := strings.NewReplacer("yesterday", "-1 day", "tomorrow", "1 day", "today", "", "now", "", "last", "-1", "next", "1", "+ ", "+", "- ", "-")
	words = strings.Fields(shifts.Replace(strings.ToLower(strings.Join(words, " "))))
	for len(words) > 0 {
		n, err := strconv.Atoi(words[0])
		unit := ""
		if err == nil && len(words) > 1 {
			unit, words = strings.TrimSuffix(words[1], "s"), words[2:]
		}
		if len(words) > 0 && words[0] == "ago" {
			n, words = -n, words[1:]
		}
		if days, ok := map[string][3]int{"year": {n, 0, 0}, "month": {0, n, 0}, "week": {0, 0, 7 * n}, "day": {0, 0, n}}[unit]; ok {
			when = when.AddDate(days[0], days[1], days[2])
		} else if length, ok := map[string]time.Duration{"hour": time.Hour, "minute": time.Minute, "min": time.Minute, "second": time.Second, "sec": time.Second}[unit]; ok {
			when = when.Add(time.Duration(n) * length)
		} else {
			return when, fmt.Errorf(`unsupported date %q: write it like 2026-03-01, yesterday or "3 days ago"`, text)
		}
	}
	return when, nil
}
