// Package calendar reads the events of ICS files.
package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"ax/internal/text"
)

const largestFile = 32 << 20

// Event is one occurrence. An all-day event ends at the midnight after its last day.
type Event struct {
	Title    string    `json:"title"`
	Location string    `json:"location"`
	Start    time.Time `json:"start"`
	End      time.Time `json:"end"`
	AllDay   bool      `json:"all_day"`
}

// Between lists the events that overlap a span, in order and in from's zone. A path is a file, or a folder of them.
// What cannot be read is named in the error, and the rest is still listed.
func Between(paths []string, from, to time.Time) ([]Event, error) {
	events := []Event{}
	var faults []error
	for _, path := range files(paths) {
		found, err := readFile(path, from, to)
		if events = append(events, found...); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", filepath.Base(path), err))
		}
	}
	slices.SortFunc(events, func(a, b Event) int {
		return cmp.Or(a.Start.Compare(b.Start), strings.Compare(a.Title, b.Title), a.End.Compare(b.End))
	})
	return slices.Compact(events), errors.Join(faults...)
}

func files(paths []string) (list []string) {
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			list = append(list, path)
		}
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".ics") {
				list = append(list, filepath.Join(path, entry.Name()))
			}
		}
	}
	return list
}

func readFile(path string, from, to time.Time) ([]Event, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return nil, fmt.Errorf("it is over %d MB", largestFile>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Lines are joined first, as a fold may fall inside a character.
	content, _, err := text.Decode([]byte(strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "").Replace(string(data))))
	if err != nil {
		return nil, err
	}
	lines := strings.FieldsFunc(content, func(r rune) bool { return r == '\r' || r == '\n' })
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return parse(strings.Join(lines, "\n"), from, to)
}

func parse(content string, from, to time.Time) (events []Event, err error) {
	const end = "\nEND:VCALENDAR"
	if !strings.Contains(content, end) {
		return nil, errors.New("it is not a whole ICS calendar: END:VCALENDAR is missing")
	}
	for part := range strings.SplitAfterSeq(content, end) { // exports are often joined
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		parsed, fault := ics.ParseCalendarWithOptions(strings.NewReader(part), ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
		if fault != nil {
			return events, fmt.Errorf("it is not an ICS calendar: %w", fault)
		}
		r := reader{calendar: parsed, from: from, to: to, zones: map[string]zone{}}
		events, err = append(events, r.events()...), cmp.Or(err, r.fault)
	}
	return events, err
}
