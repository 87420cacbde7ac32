package fileops

import (
	"context"

	"golang.org/x/sys/unix"

	"ax/internal/desktop"
)

func renameExclusively(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// Reveal shows a file in its folder.
func Reveal(ctx context.Context, path string) error {
	_, err := desktop.Run(ctx, desktop.Program([]string{"/usr/bin/open", "-R", path}), "")
	return err
}

// Trash moves a file or a folder to the trash. On a drive without one, it fails.
func Trash(ctx context.Context, path string) error {
	const script = `ObjC.import('Foundation');
function run(argv) {
	if (!$.NSFileManager.defaultManager.trashItemAtURLResultingItemURLError($.NSURL.fileURLWithPath(argv[0]), null, null))
		throw new Error(argv[0] + ' was not deleted, as it could not be moved to the trash');
}`
	_, err := desktop.Run(ctx, desktop.JavaScript(script, path), "")
	return err
}
