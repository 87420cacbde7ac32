package appicon

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"ax/internal/desktop"
)

const size = 64

// imageFactory is the shell's IShellItemImageFactory, which knows shortcuts and packaged apps alike.
type imageFactory struct {
	methods *struct{ queryInterface, addRef, release, getImage uintptr }
}

func read(target string) (icon []byte, err error) {
	err = desktop.WithShell(func() (err error) {
		icon, err = askShell(target)
		return err
	})
	return icon, err
}

func askShell(target string) ([]byte, error) {
	name, err := windows.UTF16PtrFromString(target)
	if err != nil {
		return nil, err
	}
	var factory *imageFactory
	id, _ := windows.GUIDFromString("{bcc18b79-ba16-442f-80c4-8a59c30c463b}") // it is well formed
	create := windows.NewLazySystemDLL("shell32.dll").NewProc("SHCreateItemFromParsingName")
	if result, _, _ := create.Call(uintptr(unsafe.Pointer(name)), 0, uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&factory))); uint32(result) != 0 {
		return nil, errNone
	}
	defer func() { _, _, _ = syscall.SyscallN(factory.methods.release, uintptr(unsafe.Pointer(factory))) }()
	const iconOnly = 4
	var bitmap uintptr
	// The SIZE goes by value, in one 64-bit register.
	if result, _, _ := syscall.SyscallN(factory.methods.getImage, uintptr(unsafe.Pointer(factory)), size<<32|size, iconOnly, uintptr(unsafe.Pointer(&bitmap))); uint32(result) != 0 {
		return nil, errNone
	}
	return encode(bitmap)
}

// encode makes a PNG of a bitmap, which it then frees.
func encode(bitmap uintptr) ([]byte, error) {
	gdi := windows.NewLazySystemDLL("gdi32.dll")
	device, _, _ := gdi.NewProc("CreateCompatibleDC").Call(0)
	defer func() {
		_, _, _ = gdi.NewProc("DeleteDC").Call(device)
		_, _, _ = gdi.NewProc("DeleteObject").Call(bitmap)
	}()
	// A BITMAPINFOHEADER, with room for the colour masks. The height is negative for rows from the top.
	header := struct {
		length, width, height int32
		planes, depth         uint16
		rest                  [9]int32
	}{length: 40, width: size, height: -size, planes: 1, depth: 32}
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	if rows, _, _ := gdi.NewProc("GetDIBits").Call(device, bitmap, 0, size, uintptr(unsafe.Pointer(&picture.Pix[0])), uintptr(unsafe.Pointer(&header)), 0); uint32(rows) == 0 {
		return nil, errNone
	}
	isVisible := false
	for pixel := range slices.Chunk(picture.Pix, 4) {
		pixel[0], pixel[2], isVisible = pixel[2], pixel[0], isVisible || pixel[3] > 0
	}
	if !isVisible {
		return nil, errNone
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	return encoded.Bytes(), err
}
