package expander

import (
	"context"
	"runtime"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"ax/internal/desktop"
)

// The modifiers of a stroke.
const (
	shift = 1 << iota
	control
	alt
	windowsKey
)

// ownMark is on the keys that ax types, so that it does not hear them.
const ownMark = 0x6178

// hookKeyboard listens through low-level hooks, and types through SendInput.
type hookKeyboard struct{ user *windows.LazyDLL }

func openKeyboard() (keyboard, error) {
	return hookKeyboard{windows.NewLazySystemDLL("user32.dll")}, nil
}

func (hookKeyboard) close() {}

// hookedKey is KBDLLHOOKSTRUCT.
type hookedKey struct {
	code, _, _, _ uint32
	mark          uintptr
}

func (k hookKeyboard) listen(ctx context.Context, pressed func(stroke)) error {
	const keyboardHook, mouseHook = 13, 14
	const quit, keyDown, systemKeyDown, leftDown, rightDown, middleDown = 0x12, 0x100, 0x104, 0x201, 0x204, 0x207
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	next, keyState := k.user.NewProc("CallNextHookEx"), k.user.NewProc("GetAsyncKeyState")
	modifiers := map[uint32]uint32{windows.VK_LSHIFT: shift, windows.VK_RSHIFT: shift, windows.VK_LCONTROL: control, windows.VK_RCONTROL: control,
		windows.VK_LMENU: alt, windows.VK_RMENU: alt, windows.VK_LWIN: windowsKey, windows.VK_RWIN: windowsKey}
	callback := windows.NewCallback(func(action, message uintptr, key *hookedKey) uintptr {
		switch {
		case int32(action) != 0:
		case message == leftDown || message == rightDown || message == middleDown:
			pressed(stroke{})
		case (message == keyDown || message == systemKeyDown) && key.mark != ownMark && modifiers[key.code] == 0:
			s := stroke{code: key.code}
			for code, modifier := range modifiers {
				if state, _, _ := keyState.Call(uintptr(code)); state&0x8000 != 0 {
					s.modifiers |= modifier
				}
			}
			pressed(s)
		}
		result, _, _ := next.Call(0, action, message, uintptr(unsafe.Pointer(key)))
		return result
	})
	program, _ := desktop.Call("kernel32.dll", "GetModuleHandleW", 0) // a hook on all threads must name its module
	for _, kind := range []uintptr{keyboardHook, mouseHook} {
		hook, err := desktop.Call("user32.dll", "SetWindowsHookExW", kind, callback, program, 0)
		if err != nil {
			return err
		}
		defer func() { _, _ = desktop.Call("user32.dll", "UnhookWindowsHookEx", hook) }()
	}
	thread := uintptr(windows.GetCurrentThreadId())
	defer context.AfterFunc(ctx, func() { _, _ = desktop.Call("user32.dll", "PostThreadMessageW", thread, quit, 0, 0) })()
	for message := new([8]uintptr); ctx.Err() == nil; { // the hooks are called from in here
		_, _ = desktop.Call("user32.dll", "GetMessageW", uintptr(unsafe.Pointer(message)), 0, 0, 0)
	}
	return nil
}

func (k hookKeyboard) character(s stroke) rune {
	const leaveDeadKeysAlone = 4
	isAltGr := s.modifiers&^shift == control|alt
	if s.code == 0 || s.modifiers&^shift != 0 && !isAltGr {
		return elsewhere
	}
	var state [256]byte
	for code, modifier := range map[int]uint32{windows.VK_SHIFT: shift, windows.VK_CONTROL: control, windows.VK_MENU: alt} {
		if s.modifiers&modifier != 0 {
			state[code] = 0x80
		}
	}
	capsLock, _, _ := k.user.NewProc("GetKeyState").Call(windows.VK_CAPITAL)
	state[windows.VK_CAPITAL] = byte(capsLock & 1)
	window := windows.GetForegroundWindow()
	thread, _ := windows.GetWindowThreadProcessId(window, nil)
	var typed [4]uint16
	if windows.ToUnicodeEx(s.code, 0, &state[0], &typed[0], int32(len(typed)), leaveDeadKeysAlone, windows.GetKeyboardLayout(thread)) != 1 {
		return elsewhere
	}
	if (s.code >= 'A' && s.code <= 'Z') && isComposing(window) {
		return elsewhere
	}
	return rune(typed[0])
}

// isComposing reports whether an input method turns letters into Hangul, or the like.
func isComposing(window windows.HWND) bool {
	const imeControl, conversionMode, openStatus, native, giveUpIfHung, patienceMS = 0x283, 1, 5, 1, 2, 50
	ime, err := desktop.Call("imm32.dll", "ImmGetDefaultIMEWnd", uintptr(window))
	ask := func(what uintptr) (answer uintptr) {
		_, _ = desktop.Call("user32.dll", "SendMessageTimeoutW", ime, imeControl, what, 0, giveUpIfHung, patienceMS, uintptr(unsafe.Pointer(&answer)))
		return answer
	}
	return err == nil && ask(openStatus) != 0 && ask(conversionMode)&native != 0
}

// keyInput is INPUT for a key, as 64-bit Windows lays it out.
type keyInput struct {
	kind, _    uint32
	code, unit uint16
	flags, _   uint32
	mark, _    uintptr
}

// replace sends all at once, so that no key of the user's comes between.
func (hookKeyboard) replace(erase int, text string) {
	const isKey, up, asUnicode = 1, 2, 4
	var inputs []keyInput
	send := func(code, unit uint16, flags uint32) {
		inputs = append(inputs, keyInput{kind: isKey, code: code, unit: unit, flags: flags, mark: ownMark})
	}
	for range erase {
		send(windows.VK_BACK, 0, 0)
		send(windows.VK_BACK, 0, up)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit == '\n' {
			send(windows.VK_SHIFT, 0, 0)
			send(windows.VK_RETURN, 0, 0)
			send(windows.VK_RETURN, 0, up)
			send(windows.VK_SHIFT, 0, up)
		} else {
			send(0, unit, asUnicode)
			send(0, unit, asUnicode|up)
		}
	}
	// Windows drops them without a word if the program runs as administrator.
	_, _ = desktop.Call("user32.dll", "SendInput", uintptr(len(inputs)), uintptr(unsafe.Pointer(&inputs[0])), unsafe.Sizeof(inputs[0]))
}
