package documents

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"strings"

	"ax/internal/extract"
	"ax/internal/office"
	"ax/internal/pdf"
)

func openWhole(data []byte) (*office.Package, error) {
	pkg, err := office.Open(data)
	if err != nil {
		return nil, err
	}
	return pkg, pkg.Verify()
}

func (c *checker) inspectPackage(data []byte, kind string) error {
	pkg, err := openWhole(data)
	if err != nil {
		return err
	}
	if found, _, err := pkg.Kind(); kind == "hwpx" && found != kind {
		return errors.New("the file is damaged: it lacks the part Contents/section0.xml")
	} else if err != nil {
		return err
	} else if found != kind {
		return fmt.Errorf("the file is not a %s: it is a %s", kind, found)
	}
	return c.inspectDocument(data)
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
	for _, sheet := range book.Sheets {
		c.document.Blocks = append(c.document.Blocks, extract.Block{Kind: extract.Heading, Role: extract.Title, Level: 1, Text: sheet.Name})
	}
	if len(c.sections) > 0 || c.wantsFigures {
		return c.read(data)
	}
	return nil
}

func (c *checker) inspectPDF(data []byte) error {
	switch {
	case !pdf.Is(data):
		return errors.New("the file is not a PDF: it does not start with %PDF-")
	case !pdf.IsWhole(data):
		return errors.New("the PDF is cut short: its trailer is missing")
	}
	// A scan is a sound file, unless it was meant to have sections.
	err := c.inspectDocument(data)
	if (errors.Is(err, extract.ErrScanned) || errors.Is(err, extract.ErrNoCodes)) && len(c.sections) == 0 {
		return nil
	}
	return err
}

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
