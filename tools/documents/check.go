package documents

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"ax/internal/extract"
	"ax/internal/office"
	"ax/internal/table"
	"ax/tools"
)

type checkArgs struct {
	Path     string   `json:"path" path:"read"`
	Sections []string `json:"sections,omitempty" doc:"headings that must be there"`
	Sources  []any    `json:"sources,omitempty" doc:"texts or values that its figures should come from"`
}

type checkResult struct {
	Findings []string `json:"findings"`
	Figures  []string `json:"figures" doc:"that match nothing in sources: for a reviewer, not faults"`
	Outline  []string `json:"outline"`
}

// maxFindings keeps the list short enough for a small model to work through.
const maxFindings = 20

// checker gathers the findings on one file.
type checker struct {
	ctx      context.Context
	name     string
	findings []string
	more     int

	sections     []string
	wantsFigures bool
	document     extract.Document // empty for what is no document
}

func (c *checker) report(format string, args ...any) {
	if len(c.findings) == maxFindings {
		c.more++
		return
	}
	c.findings = append(c.findings, c.name+": "+fmt.Sprintf(format, args...))
}

func check(ctx context.Context, call *tools.Call, args checkArgs) (*checkResult, error) {
	c := &checker{ctx: ctx, name: call.Rel(args.Path), sections: args.Sections, wantsFigures: len(args.Sources) > 0}
	file, err := call.Open(args.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return &checkResult{Findings: []string{c.name + ": the file does not exist"}}, nil
	}
	if err != nil {
		return &checkResult{Findings: []string{err.Error()}}, nil
	}
	defer file.Close()
	data, err := table.Load(file)
	if err == nil {
		err = c.inspect(data)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		c.report("%v", err)
	} else {
		c.inspectSections()
	}
	if c.more > 0 {
		c.findings = append(c.findings, fmt.Sprintf("%s: and %d more", c.name, c.more))
	}
	return &checkResult{c.findings, unmatchedFigures(&c.document, args.Sources), outlineOf(&c.document)}, nil
}

// inspect checks a file as what its name says that it is. An error is the finding that ended the check.
func (c *checker) inspect(data []byte) error {
	if len(data) == 0 {
		return errors.New("the file is empty")
	}
	if err := office.Locked(data); err != nil {
		return err
	}
	switch extension := strings.ToLower(filepath.Ext(c.name)); extension {
	case ".xlsx", ".xlsm":
		return c.inspectWorkbook(data)
	case ".docx", ".docm":
		return c.inspectPackage(data, "document")
	case ".pptx", ".pptm":
		return c.inspectPackage(data, "presentation")
	case ".hwpx":
		return c.inspectPackage(data, "hwpx")
	case ".xls", ".doc", ".ppt", ".hwp":
		if !office.IsCompound(data) {
			return fmt.Errorf("the file is not in the %s format", extension)
		}
		return fmt.Errorf("the old %s format cannot be checked: save it as %[1]sx", extension)
	case ".zip":
		_, err := openWhole(data)
		return err
	case ".pdf":
		return c.inspectPDF(data)
	case ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp":
		return inspectImage(data, extension)
	default:
		return c.inspectText(data, extension)
	}
}
