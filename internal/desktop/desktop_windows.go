package desktop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// UnicodeText is the clipboard's format CF_UNICODETEXT.
const UnicodeText = 13

// Call calls a function of Windows that returns 0 when it fails.
//
//go:uintptrescapes
func Call(library, name string, args ...uintptr) (uintptr, error) {
	result, _, err := windows.NewLazySystemDLL(library).NewProc(name).Call(args...)
	if result == 0 {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}

// WithClipboard waits its turn, as one program at a time may have the clipboard open.
func WithClipboard(ctx context.Context, use func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for deadline := time.Now().Add(2 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if _, err := Call("user32.dll", "OpenClipboard", 0); err == nil {
			break
		} else if time.Now().After(deadline) || ctx.Err() != nil {
			return fmt.Errorf("another program holds the clipboard, or the desktop is locked: %w", err)
		}
	}
	defer func() { _, _ = Call("user32.dll", "CloseClipboard") }()
	return use()
}

// withMemory gives the bytes of a global block.
func withMemory(block uintptr, use func([]byte)) error {
	size, err := Call("kernel32.dll", "GlobalSize", block)
	if err != nil {
		return err
	}
	address, err := Call("kernel32.dll", "GlobalLock", block)
	if err != nil {
		return err
	}
	use(unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size))
	_, _ = Call("kernel32.dll", "GlobalUnlock", block) // 0 means unlocked
	return nil
}

// HasFormat reports whether the clipboard holds a format.
func HasFormat(format uintptr) bool {
	has, _ := Call("user32.dll", "IsClipboardFormatAvailable", format)
	return has != 0
}

// ReadFormat gives what the open clipboard holds in a format. The bytes are good only until use returns.
func ReadFormat(format uintptr, use func([]byte)) error {
	block, err := Call("user32.dll", "GetClipboardData", format)
	if err != nil {
		return err
	}
	return withMemory(block, use)
}

// DecodeText reads the format [UnicodeText].
func DecodeText(data []byte) string {
	return windows.UTF16ToString(unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/2))
}

// ReadText returns the clipboard's text, which is empty if it holds none.
func ReadText(ctx context.Context) (text string, err error) {
	if !HasFormat(UnicodeText) {
		return "", nil
	}
	err = WithClipboard(ctx, func() error { return ReadFormat(UnicodeText, func(data []byte) { text = DecodeText(data) }) })
	return text, err
}

// WriteText replaces what the clipboard holds.
func WriteText(ctx context.Context, text string) error {
	units := append(utf16.Encode([]rune(text)), 0)
	return WriteFormats(ctx, map[uintptr][]byte{UnicodeText: unsafe.Slice((*byte)(unsafe.Pointer(&units[0])), 2*len(units))})
}

// WriteFormats replaces what the clipboard holds with one thing in several formats.
func WriteFormats(ctx context.Context, formats map[uintptr][]byte) error {
	return WithClipboard(ctx, func() error {
		_, err := Call("user32.dll", "EmptyClipboard")
		for format, data := range formats {
			if err == nil {
				err = writeFormat(format, data)
			}
		}
		return err
	})
}

func writeFormat(format uintptr, data []byte) error {
	const moveableAndZeroed = 0x42
	block, err := Call("kernel32.dll", "GlobalAlloc", moveableAndZeroed, uintptr(len(data)))
	if err != nil {
		return err
	}
	if err = withMemory(block, func(memory []byte) { copy(memory, data) }); err == nil {
		_, err = Call("user32.dll", "SetClipboardData", format, block)
	}
	if err != nil { // otherwise the block is now the system's
		_, _ = Call("kernel32.dll", "GlobalFree", block)
	}
	return err
}

// toastScript takes its texts from the environment. It speaks under PowerShell's id, since Windows shows only a registered app's toasts.
const toastScript = `$ErrorActionPreference = 'Stop'; ` +
	`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$xml = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02); ` +
	`$lines = $xml.GetElementsByTagName('text'); ` +
	`$null = $lines.Item(0).AppendChild($xml.CreateTextNode([string]$env:AX_TOAST_TITLE)); ` +
	`$null = $lines.Item(1).AppendChild($xml.CreateTextNode([string]$env:AX_TOAST_MESSAGE)); ` +
	`$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show([Windows.UI.Notifications.ToastNotification]::new($xml))`

func notify(ctx context.Context, title, message string) error {
	_, err := PowerShell(ctx, toastScript, "AX_TOAST_TITLE="+title, "AX_TOAST_MESSAGE="+message)
	return err
}

// PowerShell runs a script of ours, which takes any other text from env.
func PowerShell(ctx context.Context, script string, env ...string) (string, error) {
	folder, err := windows.GetSystemDirectory()
	if err != nil {
		return "", err
	}
	args := []string{filepath.Join(folder, `WindowsPowerShell\v1.0\powershell.exe`), "-NoProfile", "-NonInteractive", "-Command", script}
	return Run(ctx, Program(args, env...), "")
}

// WithShell runs use on a thread that may call the Windows shell.
func WithShell(use func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE) == nil {
		defer windows.CoUninitialize()
	}
	return use()
}

// Open asks the shell itself: cmd's start would read the target as code, and a job would end the app with ax.
func Open(_ context.Context, target string) error {
	if info, err := os.Stat(target); err == nil && info.IsDir() { // for the folder "plans", the shell would sooner run a plans.bat beside it
		target = strings.TrimRight(target, `\/`) + `\`
	}
	name, err := windows.UTF16PtrFromString(target)
	if err != nil {
		return err
	}
	if err := WithShell(func() error { return windows.ShellExecute(0, nil, name, nil, nil, windows.SW_SHOWNORMAL) }); err != nil {
		return fmt.Errorf("cannot open %s: %w", target, err)
	}
	return nil
}
