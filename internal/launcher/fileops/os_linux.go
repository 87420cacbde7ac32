package fileops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"ax/internal/desktop"
)

func renameExclusively(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// Reveal shows a file in its folder.
func Reveal(ctx context.Context, path string) error {
	link := strings.ReplaceAll((&url.URL{Scheme: "file", Path: path}).String(), ",", "%2C") // dbus-send splits at commas
	if _, err := desktop.Run(ctx, desktop.Program([]string{"dbus-send", "--session", "--print-reply", "--reply-timeout=5000", "--dest=org.freedesktop.FileManager1",
		"/org/freedesktop/FileManager1", "org.freedesktop.FileManager1.ShowItems", "array:string:" + link, "string:"}), ""); err == nil {
		return nil
	}
	return desktop.Open(ctx, filepath.Dir(path))
}

// Trash moves a file or a folder to the trash of its drive, as the freedesktop.org specification lays it out.
func Trash(_ context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	home, _ := os.UserHomeDir()
	err = moveToTrash(path, path, filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share")), "Trash"))
	if errors.Is(err, errOtherDrive) {
		top, inside := splitAtDrive(path)
		err = moveToTrash(path, inside, filepath.Join(top, ".Trash-"+strconv.Itoa(os.Getuid())))
	}
	if err != nil {
		return fmt.Errorf("%s was not deleted, as it could not be moved to the trash: %w", filepath.Base(path), err)
	}
	return nil
}

func splitAtDrive(path string) (top, inside string) {
	device := func(path string) uint64 {
		var status unix.Stat_t
		_ = unix.Stat(path, &status)
		return status.Dev
	}
	parent := filepath.Dir(path)
	if resolved, err := filepath.EvalSymlinks(parent); err == nil {
		parent = resolved
	}
	for top = parent; top != "/" && device(filepath.Dir(top)) == device(top); {
		top = filepath.Dir(top)
	}
	inside, _ = filepath.Rel(top, filepath.Join(parent, filepath.Base(path)))
	return top, inside
}

func moveToTrash(path, recorded, trash string) error {
	if err := errors.Join(os.MkdirAll(trash+"/files", 0o700), os.MkdirAll(trash+"/info", 0o700)); err != nil {
		return err
	}
	if status := (unix.Stat_t{}); unix.Stat(trash, &status) != nil || int(status.Uid) != os.Getuid() {
		return fmt.Errorf("%s belongs to another user", trash)
	}
	record := fmt.Sprintf("[Trash Info]\nPath=%s\nDeletionDate=%s\n", (&url.URL{Path: recorded}).EscapedPath(), time.Now().Format("2006-01-02T15:04:05"))
	base := filepath.Base(path)
	base = strings.ToValidUTF8(base[max(0, len(base)-200):], "") // room for the number and .trashinfo
	for number := 1; ; number++ {
		name := numbered(cmp.Or(base, "file"), false, number)
		info, err := os.OpenFile(filepath.Join(trash, "info", name+".trashinfo"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_, err = info.WriteString(record)
			if err = errors.Join(err, info.Close()); err == nil {
				err = renameIfFree(path, filepath.Join(trash, "files", name))
			}
			if err != nil {
				_ = os.Remove(info.Name())
			}
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}
