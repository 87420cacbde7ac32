package term

import (
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"ax/engine/event"
)

func TestNarrowLineKeepsTheBranchAndItsCount(t *testing.T) {
	a := activity{Event: event.Event{State: "아주 길고 긴 이름을 가진 단계/둘", Detail: "run", Done: 2, Total: 50, Time: time.Now()}}
	for width := 1; width < 60; width++ {
		line := a.line(width)
		if uniseg.StringWidth(line) > width || width >= 20 && (!strings.Contains(line, "/둘") || !strings.Contains(line, "2/50")) {
			t.Errorf("in %d cells: %q", width, line)
		}
	}
}
