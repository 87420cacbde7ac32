package system

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

const unicodeText = 13 // CF_UNICODETEXT

// callSystem calls a function of Windows that returns 0 when it fails.
//
//go:uintptrescapes
func callSystem(library, name string, args ...uintptr) (uintptr, error) {
	result, _, err := windows.NewLazySystemDLL(library).NewProc(name).Call(args...)
	if result == 0 {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}

// withClipboard waits its turn, as one program at a time may have the clipboard open.
func withClipboard(ctx context.Context, use func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for deadline := time.Now().Add(2 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if _, err := callSystem("user32.dll", "OpenClipboard", 0); err == nil {
			break
		} else if time.Now().After(deadline) || ctx.Err() != nil {
			return fmt.Errorf("another program holds the clipboard, or the desktop is locked: %w", err)
		}
	}
	defer func() { _, _ = callSystem("user32.dll", "CloseClipboard") }()
	return use()
}

// withMemory gives a global block as UTF-16.
func withMemory(block uintptr, use func([]uint16)) error {
	size, err := callSystem("kernel32.dll", "GlobalSize", block)
	if err != nil {
		return err
	}
	address, err := callSystem("kernel32.dll", "GlobalLock", block)
	if err != nil {
		return err
	}
	use(unsafe.Slice(*(**uint16)(unsafe.Pointer(&address)), size/2))
	_, _ = callSystem("kernel32.dll", "GlobalUnlock", block) // 0 means unlocked
	return nil
}

func readClipboard(ctx context.Context) (text string, err error) {
	if has, _ := callSystem("user32.dll", "IsClipboardFormatAvailable", unicodeText); has == 0 {
		return "", nil
	}
	err = withClipboard(ctx, func() error {
		block, err := callSystem("user32.dll", "GetClipboardData", unicodeText)
		if err != nil {
			return err
		}
		return withMemory(block, func(units []uint16) { text = windows.UTF16ToString(units) })
	})
	return text, err
}

func writeClipboard(ctx context.Context, text string) error {
	const moveableAndZeroed = 0x42
	units := utf16.Encode([]rune(text))
	block, err := callSystem("kernel32.dll", "GlobalAlloc", moveableAndZeroed, uintptr(2*len(units)+2))
	if err != nil {
		return err
	}
	if err = withMemory(block, func(memory []uint16) { copy(memory, units) }); err == nil {
		err = withClipboard(ctx, func() error {
			_, err := callSystem("user32.dll", "EmptyClipboard")
			if err == nil {
				_, err = callSystem("user32.dll", "SetClipboardData", unicodeText, block)
			}
			return err
		})
	}
	if err != nil { // otherwise the block is now the system's
		_, _ = callSystem("kernel32.dll", "GlobalFree", block)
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

func showNotification(ctx context.Context, title, message string) error {
	folder, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	args := []string{filepath.Join(folder, `WindowsPowerShell\v1.0\powershell.exe`), "-NoProfile", "-NonInteractive", "-Command", toastScript}
	_, err = runHelper(ctx, desktopProgram(args, "AX_TOAST_TITLE="+title, "AX_TOAST_MESSAGE="+message), "")
	return err
}

// openInApp asks the shell itself: cmd's start would read the target as code, and a job would end the app with ax.
func openInApp(_ context.Context, target string) error {
	name, err := windows.UTF16PtrFromString(target)
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE) == nil {
		defer windows.CoUninitialize()
	}
	if err := windows.ShellExecute(0, nil, name, nil, nil, windows.SW_SHOWNORMAL); err != nil {
		return fmt.Errorf("cannot open %s: %w", target, err)
	}
	return nil
}
