package code

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"ax/engine/failure"
	"ax/internal/project/syntax"
	"ax/tools"
)

type scriptArgs struct {
	Path    string `json:"path" path:"write"`
	Content string `json:"content"`
}

type scriptResult struct {
	Path    string `json:"path"`
	Checked bool   `json:"checked" doc:"Its syntax was checked"`
	Text    string `json:"text"`
}

// script is a text made ready for its interpreter.
type script struct {
	text       string // with \n
	bom, crlf  bool
	executable bool
}

func prepareScript(args scriptArgs) (script, error) {
	s := script{text: strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(args.Content, "\uFEFF"), "\r\n", "\n"), "\n") + "\n"}
	if strings.TrimSpace(s.text) == "" {
		return s, failure.New(failure.Input, "the script is empty")
	}
	interpreter := "bash"
	switch strings.ToLower(filepath.Ext(args.Path)) {
	case ".py":
		interpreter = "python3"
		fallthrough
	case ".sh", ".bash":
		if s.executable = true; !strings.HasPrefix(s.text, "#!") {
			s.text = "#!/usr/bin/env " + interpreter + "\n" + s.text
		}
	case ".ps1", ".psm1":
		s.bom, s.crlf = true, true // without a BOM, PowerShell 5.1 reads the code page
	case ".bat", ".cmd":
		// cmd.exe takes no BOM, and reads each line in the code page of the moment.
		if s.crlf = true; strings.ContainsFunc(s.text, func(r rune) bool { return r > unicode.MaxASCII }) && !strings.Contains(s.text, "chcp 65001") {
			s.text = "@chcp 65001 >nul\n" + s.text
		}
	default:
		return s, failure.New(failure.Input, "%s must end in .sh, .ps1, .bat, .cmd or .py: file_write makes other files", args.Path)
	}
	return s, nil
}

func previewScript(_ context.Context, call *tools.Call, args scriptArgs) (tools.Preview, error) {
	s, err := prepareScript(args)
	before, _ := readText(call, args.Path)
	return tools.Preview{Changes: []tools.Change{{Path: args.Path, Before: strings.ReplaceAll(before, "\r\n", "\n"), After: s.text}}}, err
}

func createScript(ctx context.Context, call *tools.Call, args scriptArgs) (*scriptResult, error) {
	s, err := prepareScript(args)
	if err != nil {
		return nil, err
	}
	result := &scriptResult{Path: call.Rel(args.Path), Checked: true}
	result.Text = "Wrote " + result.Path + "."
	verdict := syntax.Check(ctx, call, result.Path, strings.ReplaceAll(strings.TrimPrefix(args.Content, "\uFEFF"), "\r\n", "\n"))
	if u, ok := errors.AsType[*syntax.Unchecked](verdict); ok {
		result.Checked, result.Text = false, fmt.Sprintf("%s Its syntax was %v.", result.Text, u)
	} else if verdict != nil {
		return nil, failure.New(failure.Input, "%s was not written: %v", result.Path, verdict)
	}
	if s.crlf {
		s.text = strings.ReplaceAll(s.text, "\n", "\r\n")
	}
	if s.bom {
		s.text = "\uFEFF" + s.text
	}
	if err := call.WriteFile(args.Path, func(w io.Writer) error {
		_, err := io.WriteString(w, s.text)
		return err
	}); err != nil {
		return nil, err
	}
	if s.executable {
		err = makeExecutable(call, args.Path)
	}
	return result, err
}

// makeExecutable lets those run the file who may read it.
func makeExecutable(call *tools.Call, path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	file, err := call.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return file.Chmod(info.Mode() | info.Mode()&0o444>>2)
}
