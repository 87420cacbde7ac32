package expander

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"

	"ax/internal/launcher/x11"
)

const (
	keyPress, buttonPress                 = 2, 4
	capsLock, shortcutMask                = 0x2, 0x4 | 0x8 | 0x40 // Control, Alt, Super
	backspaceSym, returnSym, leftShiftSym = 0xff08, 0xff0d, 0xffe1
	coreKeyboard                          = 0x100
	// readingTime is for a program to take in the keys' new meanings, and to read the keys before they get others.
	readingTime = 120 * time.Millisecond
)

// xKeyboard listens through RECORD and types through XTEST, on keys that the layout leaves unused.
type xKeyboard struct {
	display   *x11.Display
	spare     []uint8
	lent      []rune // what each spare key means now
	modifiers uint32 // of the last stroke

	keyRange      func(display uintptr, lowest, highest *int32) int32
	symbolOf      func(display uintptr, code uint8, group, level uint32) uintptr
	lookUp        func(display uintptr, code uint8, state uint32, used *uint32, symbol *uintptr) int32
	codeOf        func(display, symbol uintptr) uint8
	remap         func(display uintptr, first, symbolsEach int32, symbols *[2]uintptr, count int32) int32
	lock          func(display uintptr, device, which, to uint32) int32
	fake          func(display uintptr, code uint32, down int32, delay uintptr) int32
	createContext func(display uintptr, flags int32, clients *uintptr, clientCount int32, ranges **recordRange, rangeCount int32) uintptr
	newRange      func() *recordRange
	enable        func(display, context, callback, closure uintptr) int32
	disable       func(display, context uintptr) int32
	freeData      func(*recorded)
}

// recordRange is the start of XRecordRange.
type recordRange struct {
	_                     [18]byte
	firstEvent, lastEvent uint8
}

// recorded is XRecordInterceptData.
type recorded struct {
	_, _, _  uintptr
	category int32
	_        int32
	event    *[32]byte
	_        uintptr
}

func openKeyboard() (keyboard, error) {
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil, errors.New("snippets do not expand as you type on Wayland, which shows no program another's keys: pick one in the launcher, and paste it")
	}
	k := &xKeyboard{}
	err := errors.Join(
		x11.Bind("libX11.so.6", map[string]any{"XDisplayKeycodes": &k.keyRange, "XkbKeycodeToKeysym": &k.symbolOf, "XkbLookupKeySym": &k.lookUp,
			"XKeysymToKeycode": &k.codeOf, "XChangeKeyboardMapping": &k.remap, "XkbLockModifiers": &k.lock}),
		x11.Bind("libXtst.so.6", map[string]any{"XTestFakeKeyEvent": &k.fake, "XRecordCreateContext": &k.createContext, "XRecordAllocRange": &k.newRange,
			"XRecordEnableContext": &k.enable, "XRecordDisableContext": &k.disable, "XRecordFreeData": &k.freeData}))
	if err == nil {
		k.display, err = x11.Open()
	}
	if err != nil {
		return nil, err
	}
	var lowest, highest int32
	k.keyRange(k.display.Handle, &lowest, &highest)
	for code := lowest + 1; code <= highest; code++ { // toolkits take the lowest for no key
		if k.symbolOf(k.display.Handle, uint8(code), 0, 0) == 0 && k.symbolOf(k.display.Handle, uint8(code), 0, 1) == 0 {
			k.spare = append(k.spare, uint8(code))
		}
	}
	if len(k.spare) == 0 {
		k.display.Close()
		return nil, errors.New("snippets cannot be typed, as the keyboard's layout has no unused key")
	}
	return k, nil
}

func (k *xKeyboard) close() {
	for _, code := range k.spare {
		k.remap(k.display.Handle, int32(code), 2, &[2]uintptr{}, 1)
	}
	k.display.Close()
}

func (k *xKeyboard) listen(ctx context.Context, pressed func(stroke)) error {
	const fromServer, started = 0, 4
	control, err := x11.Open()
	if err != nil {
		return err
	}
	defer control.Close()
	data, err := x11.Open()
	if err != nil {
		return err
	}
	defer data.Close()
	var isModifier [256]bool
	for code := 8; code < len(isModifier); code++ {
		symbol := k.symbolOf(control.Handle, uint8(code), 0, 0)
		isModifier[code] = symbol >= leftShiftSym && symbol <= 0xffee || symbol == 0xfe03 // the last is AltGr
	}
	allClients, wanted := uintptr(3), k.newRange()
	wanted.firstEvent, wanted.lastEvent = keyPress, buttonPress
	recording := k.createContext(control.Handle, 0, &allClients, 1, &wanted, 1)
	if recording == 0 {
		return errors.New("snippets cannot expand, as this X server lacks RECORD")
	}
	control.Sync()
	running, ended := make(chan struct{}), make(chan struct{})
	callback := purego.NewCallback(func(_ uintptr, r *recorded) {
		defer k.freeData(r)
		switch {
		case r.category == started:
			close(running)
		case r.category != fromServer:
		case r.event[0] == buttonPress:
			pressed(stroke{})
		case r.event[0] == keyPress && !isModifier[r.event[1]]:
			pressed(stroke{uint32(r.event[1]), uint32(*(*uint16)(unsafe.Pointer(&r.event[28])))})
		}
	})
	go func() {
		defer close(ended)
		k.enable(data.Handle, recording, callback, 0)
	}()
	for _, awaited := range []<-chan struct{}{running, ctx.Done()} {
		select {
		case <-ended:
			return errors.New("snippets no longer expand: the X server stopped reporting keys")
		case <-awaited:
		}
	}
	k.disable(control.Handle, recording)
	control.Sync()
	<-ended
	return nil
}

func (k *xKeyboard) character(s stroke) rune {
	if s.code == 0 || s.modifiers&shortcutMask != 0 || slices.Contains(k.spare, uint8(s.code)) {
		return elsewhere
	}
	var symbol uintptr
	k.modifiers = s.modifiers
	switch k.lookUp(k.display.Handle, uint8(s.code), s.modifiers, new(uint32), &symbol); {
	case symbol == backspaceSym:
		return backspace
	case symbol >= 0xffaa && symbol <= 0xffb9: // the keypad's signs and digits
		return rune(symbol - 0xff80)
	case symbol <= 0xff:
		return rune(symbol)
	}
	return elsewhere
}

func (k *xKeyboard) replace(erase int, text string) {
	d := k.display.Handle
	k.lock(d, coreKeyboard, capsLock, 0)
	for range erase {
		k.tap(k.codeOf(d, backspaceSym))
	}
	for rest := []rune(text); len(rest) > 0; {
		count := k.lend(rest)
		for _, r := range rest[:count] {
			if r == '\n' {
				k.tap(k.codeOf(d, leftShiftSym), k.codeOf(d, returnSym))
			} else {
				k.tap(k.spare[slices.Index(k.lent, r)])
			}
		}
		if rest = rest[count:]; len(rest) > 0 {
			k.display.Sync()
			time.Sleep(readingTime)
		}
	}
	k.lock(d, coreKeyboard, capsLock, k.modifiers&capsLock)
	k.display.Sync()
}

// tap presses keys together.
func (k *xKeyboard) tap(codes ...uint8) {
	for _, code := range codes {
		k.fake(k.display.Handle, uint32(code), 1, 0)
	}
	for _, code := range slices.Backward(codes) {
		k.fake(k.display.Handle, uint32(code), 0, 0)
	}
}

// lend gives the spare keys the meanings of as much of a text as they can hold, and returns how much that is.
func (k *xKeyboard) lend(text []rune) (count int) {
	k.lent = k.lent[:0]
	for ; count < len(text); count++ {
		r := text[count]
		if r == '\n' || slices.Contains(k.lent, r) {
			continue
		} else if len(k.lent) == len(k.spare) {
			break
		}
		symbol := uintptr(r)
		if r > 0xff {
			symbol += 0x01000000
		}
		k.remap(k.display.Handle, int32(k.spare[len(k.lent)]), 2, &[2]uintptr{symbol, symbol}, 1)
		k.lent = append(k.lent, r)
	}
	k.display.Sync()
	time.Sleep(readingTime)
	return count
}
