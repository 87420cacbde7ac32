package widgets_test

import (
	"testing"
	"testing/synctest"
	"time"

	"ax/internal/launcher/widgets"
)

func TestAPomodoro(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		phases := make(chan widgets.Phase, 10)
		p := widgets.NewPomodoro(func(_, next widgets.Phase) { phases <- next })
		p.Start()
		time.Sleep(10 * time.Minute)
		p.Pause()
		time.Sleep(time.Hour)
		if got := p.State(); got != (widgets.PomodoroState{Phase: widgets.Work, Seconds: 900, Total: 1500}) {
			t.Errorf("paused: %+v", got)
		}
		for _, want := range []widgets.Phase{widgets.Break, widgets.Break, widgets.Break, widgets.LongBreak} {
			p.Start()
			if rest, then := <-phases, <-phases; rest != want || then != widgets.Work || p.State().Running {
				t.Errorf("%s, then %s: %+v", rest, then, p.State())
			}
		}
		if p.Reset(); p.State().Done != 0 {
			t.Errorf("reset: %+v", p.State())
		}
	})
}

func TestPerformance(t *testing.T) {
	if got, err := widgets.ReadPerformance(t.Context()); err != nil || got.MemoryUsed == 0 || got.MemoryUsed > got.MemoryTotal || got.CPU > 100 || got.Disk <= 0 {
		t.Errorf("%+v: %v", got, err)
	}
}
