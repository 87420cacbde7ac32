package launcher

import (
	"context"
	"image"
	"slices"
	"time"
)

// The window's size, in units that the display's scale multiplies.
const (
	Width  = 760
	Height = 500
)

const (
	// settle leaves the processor to the first paint.
	settle = 250 * time.Millisecond
	// sameGesture is how soon a toggle follows the loss of focus that its own key or click has caused.
	sameGesture = 250 * time.Millisecond
)

// shape is what the window was last told.
type shape struct {
	visible, large bool
	position       string
	opacity        int
}

func (s shape) within(screen image.Rectangle) image.Rectangle {
	size := image.Pt(min(Width, screen.Dx()), min(Height, screen.Dy()))
	if s.large {
		size = image.Pt(screen.Dx()*9/10, screen.Dy()*2/3)
	}
	spare := screen.Size().Sub(size)
	top := spare.Y / 2
	switch {
	case s.large:
	case s.position == "center-top":
		top = spare.Y / 4
	case s.position == "bottom":
		top = max(0, spare.Y-24)
	}
	return image.Rectangle{Max: size}.Add(screen.Min).Add(image.Pt(spare.X/2, top))
}

// place makes the window agree with the launcher.
func (l *Launcher) place() {
	l.window.Lock()
	defer l.window.Unlock()
	l.mutex.Lock()
	wanted := shape{l.visible, l.top().kind == largeKind, l.Settings().Position, l.Settings().Opacity}
	l.mutex.Unlock()
	if wanted.visible && wanted != l.shape {
		l.desk.Show(wanted.within, wanted.opacity)
	} else if !wanted.visible && l.shape.visible {
		l.desk.Hide()
	}
	l.shape = wanted
}

// Show opens the window. The page was made ready when it was hidden, so nothing else comes first.
func (l *Launcher) Show() {
	l.mutex.Lock()
	if !l.visible {
		l.visible = true
		l.watch()
	}
	l.mutex.Unlock()
	l.place()
}

// watch starts what runs only while the window shows. The lock must be held.
func (l *Launcher) watch() {
	var ctx context.Context
	ctx, l.unwatch = context.WithCancel(l.ctx)
	time.AfterFunc(settle, func() { l.whileShown(ctx) })
}

func (l *Launcher) rewatch() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.visible {
		l.unwatch()
		l.watch()
	}
}

func (l *Launcher) whileShown(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	l.watchWidgets(ctx)
	l.stock.Lock()
	if l.files != nil {
		l.files.Wake()
	}
	l.stock.Unlock()
	l.restock()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.draw()
}

// Toggle is what the hotkey and the tray's icon do.
func (l *Launcher) Toggle() {
	l.mutex.Lock()
	wasOpen := l.visible || time.Since(l.blurred) < sameGesture
	l.blurred = time.Time{}
	l.mutex.Unlock()
	if wasOpen {
		l.Hide()
	} else {
		l.Show()
	}
}

// Hide closes the window. What the user is in the middle of, such as a form or a question, is there again next time.
func (l *Launcher) Hide() {
	l.hide(func(s *screen) bool { return s.stays != nil && s.stays() })
}

// finish closes the window after it has done its job. A job that a hotkey did, with the window closed, disturbs nothing.
func (l *Launcher) finish() {
	if l.isVisible() {
		l.hide(func(s *screen) bool { return s != l.top() && s.isIrreplaceable() })
	} else {
		l.Hide()
	}
}

func (l *Launcher) isVisible() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.visible
}

func (l *Launcher) hide(stays func(*screen) bool) {
	l.mutex.Lock()
	wasVisible, top := l.visible, l.top()
	if l.visible = false; wasVisible {
		l.unwatch()
	}
	clear(l.gone)
	topStays := stays(top) || len(l.stack) == 1 && top.text == ""
	l.notice, l.flash = "", ""
	l.mutex.Unlock()
	l.place()
	if topStays {
		l.redraw(top) // and no new turn, which would empty a form
		return
	}
	l.navigate(func(stack []*screen) []*screen {
		for at, s := range slices.Backward(stack) {
			if stays(s) {
				return stack[:at+1]
			}
		}
		return []*screen{l.home()}
	})
}

// Blur says that the window has lost the keyboard.
func (l *Launcher) Blur() {
	l.mutex.Lock()
	wasVisible := l.visible
	if wasVisible {
		l.blurred = time.Now()
	}
	l.mutex.Unlock()
	if wasVisible {
		l.Hide()
	}
}
