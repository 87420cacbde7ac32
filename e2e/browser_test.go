//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// browserPatience is how long one step may take on a busy machine.
const browserPatience = 60 * time.Second

// browser is a headless Chromium with one tab. A step that fails ends the test, and an error in a page's console fails it.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T, width, height int) *browser {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(cmp.Or(os.Getenv("AX_E2E_CHROMIUM"), "chromium")), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, flag := range strings.Fields("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync hide-scrollbars") {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() { stop(); stopAllocator() })
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(int64(width), int64(height))); err != nil {
		t.Fatalf(`cannot start Chromium (exports=$(e2e/web.sh) && eval "$exports" installs it): %v`, err)
	}
	console, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range console {
			// Chromium logs each refusal by a server, which a page may well expect.
			if err == nil && (message.Type == "error" || message.Type == "exception") && !strings.Contains(message.Text, "Failed to load resource") && !strings.Contains(message.Text, "sandbox") {
				t.Errorf("the page's console: %s", message.Text)
			}
		}
	}()
	t.Cleanup(func() { stop(); <-heard })
	return &browser{t, ctx}
}

func browse[T any](b *browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserPatience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		ctx, cancel := context.WithTimeout(b.ctx, 5*time.Second)
		defer cancel()
		shown, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText.slice(-3000)"))
		b.t.Fatalf("%s: %v\nthe page shows:\n%s", what, err, shown)
	}
	return result
}

// evaluate gives the value of a script, or of the promise that it makes.
func evaluate[T any](b *browser, script string) T {
	b.t.Helper()
	return browse(b, script, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

func (b *browser) run(script string) { b.t.Helper(); evaluate[chromedp.Void](b, script) }

func (b *browser) open(url string) { b.t.Helper(); browse(b, "open "+url, chromedp.Navigate(url)) }

func (b *browser) resize(width, height int) {
	b.t.Helper()
	browse(b, "resize", chromedp.EmulateViewport(int64(width), int64(height)))
}

// until waits for a script to be true.
func (b *browser) until(script string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`new Promise(done => { const look = () => (%s) ? done() : setTimeout(look, 20); look() })`, script))
}

// sees waits for an element that matches selector and holds text.
func (b *browser) sees(selector, text string) {
	b.t.Helper()
	b.until(finding(selector, text))
}

func finding(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
}

// click uses the mouse on the first element that matches selector and holds text.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	at := evaluate[[2]float64](b, fmt.Sprintf(`new Promise(done => {
		let last = ""
		const look = () => {
			const e = %s
			e?.scrollIntoView({block: "nearest"})
			const r = e?.getBoundingClientRect(), at = r && [r.x + r.width / 2, r.y + r.height / 2]
			if (at && String(at) == last) return done(at)
			last = String(at)
			setTimeout(look, 30)
		}
		look()
	})`, finding(selector, text)))
	browse(b, "click "+selector, chromedp.MouseClickXY(at[0], at[1]))
}

// keys types into whatever has the focus; "\r" is Enter, and chromedp's kb package names the other keys.
func (b *browser) keys(keys string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	browse(b, "type "+keys, chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...), asOnePress))
}

// asOnePress lets a page prevent what Enter and Tab would type. chromedp sends the character apart from the key, as no keyboard does.
func asOnePress(event *input.DispatchKeyEventParams) {
	switch {
	case event.Type == "char" && (event.Text == "\r" || event.Text == "\t"):
		*event = input.DispatchKeyEventParams{Type: "keyUp"}
	case event.Type == "keyDown" && event.Key == "Enter":
		event.Text = "\r"
	}
}

// shoot saves a picture of the page, if AX_E2E_SHOTS names a folder for them.
func (b *browser) shoot(name string) {
	b.t.Helper()
	if folder := os.Getenv("AX_E2E_SHOTS"); folder != "" {
		b.until(`document.getAnimations().every(a => a.effect.getTiming().iterations == Infinity)`)
		if err := os.WriteFile(filepath.Join(folder, name+".png"), browse(b, "screenshot", chromedp.CaptureScreenshot()), 0o644); err != nil {
			b.t.Fatal(err)
		}
	}
}
