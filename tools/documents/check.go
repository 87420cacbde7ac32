package documents

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"ax/internal/office"
	"ax/internal/table"
	"ax/tools"
)

type checkArgs struct {
	Path string `json:"path" path:"read"`
}

type checkResult struct {
	Findings []string `json:"findings"`
}

// maxFindings keeps the list short enough for a small model to work through.
const maxFindings = 20

// checker gathers the findings on one file.
type checker struct {
	ctx      context.Context
	name     string
	findings []string
	more     int
}

func (c *checker) report(format string, args ...any) {
	if len(c.findings) == maxFindings {
		c.more++
		return
	}
	c.findings = append(c.findings, c.name+": "+fmt.Sprintf(format, args...))
}

func check(ctx context.Context, call *tools.Call, args checkArgs) (*checkResult, error) {
	c := &checker{ctx: ctx, name: call.Rel(args.Path)}
	file, err := call.Open(args.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return &checkResult{[]string{c.name + ": the file does not exist"}}, nil
	}
	if err != nil {
		return &checkResult{[]string{err.Error()}}, nil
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
	}
	if c.more > 0 {
		c.findings = append(c.findings, fmt.Sprintf("%s: and %d more", c.name, c.more))
	}
	return &checkResult{c.findings}, nil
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
		return c.inspectPackage(data, (*office.Package).DocumentText)
	case ".pptx", ".pptm":
		return c.inspectPackage(data, (*office.Package).SlideText)
	case ".hwpx":
		return c.inspectPackage(data, (*office.Package).HangulText)
	case ".xls", ".doc", ".ppt", ".hwp":
		if !office.IsCompound(data) {
			return fmt.Errorf("the file is not in the %s format", extension)
		}
		return fmt.Errorf("the old %s format cannot be checked: save it as %[1]sx", extension)
	case ".zip":
		_, err := openWhole(data)
		return err
	case ".pdf":
		return inspectPDF(data)
	case ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp":
		return inspectImage(data, extension)
	default:
		return c.inspectText(data, extension)
	}
}
