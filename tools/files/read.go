package files

import (
	"bytes"
	"context"

	"ax/engine/failure"
	"ax/tools"
)

const mostRead = 16 << 20

type readArgs struct {
	Path      string `json:"path" path:"read"`
	StartLine int    `json:"start_line,omitempty" doc:"from 1"`
	EndLine   int    `json:"end_line,omitempty" doc:"included"`
	Encoding  string `json:"encoding,omitempty" doc:"detected if absent"`
}

type readResult struct {
	Path     string `json:"path"`
	Text     string `json:"text"`
	Encoding string `json:"encoding"`
}

func read(ctx context.Context, call *tools.Call, args readArgs) (*readResult, error) {
	lines, err := newLineRange(args.StartLine, args.EndLine)
	if err != nil {
		return nil, err
	}
	data, err := call.ReadFile(args.Path, mostRead)
	if err != nil && failure.Of(err).Kind == failure.Limit {
		return readPart(ctx, call, args, lines)
	}
	if err != nil {
		return nil, err
	}
	path := call.Rel(args.Path)
	content, encoding, err := decode(path, data, args.Encoding)
	if err != nil {
		return nil, err
	}
	from, to, err := lines.span(path, content)
	if err != nil {
		return nil, err
	}
	return &readResult{path, content[from:to], encoding.String()}, nil
}

// readPart takes lines from a file that is too large to hold.
func readPart(ctx context.Context, call *tools.Call, args readArgs, lines lineRange) (*readResult, error) {
	path := call.Rel(args.Path)
	file, err := call.Open(args.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var (
		reader blockReader
		part   []byte
		passed int
	)
	for block, err := range reader.blocks(ctx, file, args.Encoding) {
		if err != nil {
			return nil, unreadable(path, reader.buffer, err)
		}
		for line := range bytes.Lines(block) {
			if passed++; passed >= lines.first && passed <= lines.last {
				part = append(part, line...)
			}
		}
		if len(part) > mostRead || lines.whole() {
			return nil, failure.New(failure.Limit, "%s: one read gives at most %d MB; ask for fewer lines with start_line and end_line, or use grep", path, mostRead>>20)
		}
		if passed >= lines.last {
			break
		}
	}
	if err := lines.within(path, passed); err != nil {
		return nil, err
	}
	if reader.wide != nil {
		return &readResult{path, string(part), reader.wide.String()}, nil
	}
	content, encoding, err := decode(path+" (counting from start_line)", part, args.Encoding)
	if err != nil {
		return nil, err
	}
	return &readResult{path, content, encoding.String()}, nil
}
