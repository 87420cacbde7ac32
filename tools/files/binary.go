package files

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"ax/internal/text"
)

// decode turns a file's bytes into text, or says what they are instead.
func decode(path string, data []byte, encoding string) (string, text.Encoding, error) {
	if kind := formatOf(path, data); kind != "" {
		return "", text.Encoding{}, notText(path, kind)
	}
	s, e, err := text.DecodeAs(data, encoding)
	if err != nil {
		return "", e, unreadable(path, data, err)
	}
	return s, e, nil
}

// unreadable explains an error met in reading a file that starts with head.
func unreadable(path string, head []byte, err error) error {
	if kind := formatOf(path, head); kind != "" && errors.Is(err, text.ErrBinary) {
		return notText(path, kind)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func notText(path, kind string) error { return fmt.Errorf("%s is %s: %w", path, kind, text.ErrBinary) }

// formatOf names the binary formats that people take for text, with the way to read them.
func formatOf(path string, head []byte) string {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case starts("PK\x03\x04"):
		switch extension {
		case ".xlsx", ".xlsm":
			return "an Excel workbook (use table_read)"
		case ".docx":
			return "a Word document"
		case ".pptx":
			return "a PowerPoint presentation"
		case ".hwpx":
			return "a Hangul (HWPX) document"
		}
		return "a ZIP archive or an Office document"
	case starts("\xD0\xCF\x11\xE0") && extension == ".hwp":
		return "a Hangul (HWP) document"
	case starts("\xD0\xCF\x11\xE0"):
		return "an old-format or password-protected Office document"
	case starts("\x9b DRMONE"), starts("SCDSA00"):
		return "DRM-protected (ask for a decrypted copy)"
	case starts("%PDF-"):
		return "a PDF document"
	case starts("\x89PNG"), starts("\xFF\xD8\xFF"), starts("GIF87a"), starts("GIF89a"):
		return "an image"
	case starts("\x1F\x8B"):
		return "a gzip archive"
	case starts("SQLite format 3\x00"):
		return "an SQLite database"
	}
	return ""
}
