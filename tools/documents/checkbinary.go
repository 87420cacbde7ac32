package documents

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats that inspectImage decodes
	_ "image/jpeg"
	_ "image/png"
	"strings"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"

	"ax/internal/office"
)

func openWhole(data []byte) (*office.Package, error) {
	pkg, err := office.Open(data)
	if err != nil {
		return nil, err
	}
	return pkg, pkg.Verify()
}

func (c *checker) inspectPackage(data []byte, read func(*office.Package) ([]office.Paragraph, error)) error {
	pkg, err := openWhole(data)
	if err != nil {
		return err
	}
	paragraphs, err := read(pkg)
	if err == nil && len(paragraphs) == 0 {
		return errors.New("the document has no text")
	}
	for _, p := range paragraphs {
		for _, found := range placeholders(p.Text, prose) {
			c.reportPlaceholder(p.Where, found)
		}
	}
	return err
}

func (c *checker) inspectWorkbook(data []byte) error {
	pkg, err := openWhole(data)
	if err != nil {
		return err
	}
	book, err := pkg.Workbook()
	if err != nil {
		return err
	}
	hasData := false
	for _, sheet := range book.Sheets {
		// A title and a header are not data, but a number is, and so is any row under one of several cells.
		row, cells, widest, rows := 0, 0, 0, 0
		_, err := book.Read(sheet, func(cell office.Cell) error {
			if cell.Row != row {
				row, widest, cells, rows = cell.Row, max(widest, cells), 0, rows+1
			}
			cells++
			hasData = hasData || cell.Kind != office.Text || widest > 1
			where := func() string { return fmt.Sprintf("cell %s!%s", sheet.Name, cell.Address) }
			switch {
			case cell.Kind == office.Error:
				c.report("%s shows the error %s: correct its formula or value", where(), cell.Text)
			case cell.Kind == office.Uncomputed && strings.Contains(cell.Formula, "#REF!"):
				c.report("%s has the error #REF! in its formula %s", where(), cell.Text)
			case cell.Kind == office.Text:
				for _, found := range placeholders(cell.Text, prose) {
					c.reportPlaceholder(where(), found)
				}
			}
			return c.ctx.Err()
		})
		if err != nil {
			return err
		}
		hasData = hasData || rows > 2 || rows == 2 && cells == 1
	}
	if !hasData {
		return errors.New("the workbook has no rows of data")
	}
	return nil
}

// Readers look for a PDF's header and trailer this near to its ends.
const pdfMargin = 1024

func inspectPDF(data []byte) error {
	if !bytes.Contains(data[:min(len(data), pdfMargin)], []byte("%PDF-")) {
		return errors.New("the file is not a PDF: it does not start with %PDF-")
	}
	data = bytes.TrimRight(data, "\x00 \r\n")
	if tail := data[max(0, len(data)-pdfMargin):]; !bytes.Contains(tail, []byte("startxref")) || !bytes.Contains(tail, []byte("%%EOF")) {
		return errors.New("the PDF is cut short: its trailer is missing")
	}
	return nil
}

const maxPixels = 200_000_000

func inspectImage(data []byte, extension string) error {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && config.Width*config.Height > maxPixels {
		return fmt.Errorf("the image is %d×%d, above the limit of %d pixels", config.Width, config.Height, maxPixels)
	}
	// The decoder cannot play an animated WebP; its header is all that can be checked.
	if err == nil && (format != "webp" || !bytes.Contains(data[:min(len(data), 4096)], []byte("ANIM"))) {
		_, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("the file is not a whole %s image: %w", extension, err)
	}
	return nil
}
