package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
)

const longestDescription = 1024 // that every provider of models takes

type result struct {
	Text  string   `json:"text"`
	Data  any      `json:"data" doc:"Its structured content; else text as a value, if that is JSON"`
	Files []string `json:"files" doc:"Where its pictures and other binary content were saved"`
}

// tool is always dangerous: a server's hints about itself prove nothing.
func (p *Pool) tool(f Function) *tools.Tool {
	description := value.Shorten(strings.Join(strings.Fields(f.Description), " "), longestDescription-1)
	spec := tools.Spec{Name: f.Name, Description: description, Bucket: "mcp", Effect: tools.Dangerous}
	tool := tools.New(spec, func(ctx context.Context, call *tools.Call, args value.Map) (*result, error) {
		return p.call(ctx, call, f, args)
	})
	input := sync.OnceValue(func() value.Map { return flatten(f.Input).With("type", "object") })
	tool.Args = sync.OnceValue(func() *value.Type { return typeOf(input()) })
	tool.Result = sync.OnceValue(func() *value.Type {
		t := value.TypeFor[result]()
		t.Field("data").Type = typeOf(flatten(f.Output))
		return t
	})
	validate := sync.OnceValue(func() func(value.Map) error { return validator(input()) })
	tool.Check = func(args value.Map) error {
		if validate() == nil {
			return nil
		}
		return validate()(args)
	}
	if access := tools.Writing; f.Local {
		if f.ReadOnly {
			access = tools.Reading
		}
		tool.Mentions = func(args value.Map) []tools.PathUse { return namedFiles("", args, access) }
	}
	return tool
}

func (p *Pool) call(ctx context.Context, call *tools.Call, f Function, args value.Map) (*result, error) {
	at := slices.IndexFunc(p.remotes, func(r *remote) bool { return r.name == f.Server })
	if at < 0 {
		return nil, fmt.Errorf("the MCP server %s is no longer in config.yaml", f.Server)
	}
	if err := p.Permit(ctx, call, f.Name); err != nil {
		return nil, err
	}
	if err := call.Touch(); err != nil {
		return nil, err
	}
	var reply *sdk.CallToolResult
	err := p.remotes[at].use(ctx, func(e entry) time.Duration { return e.call }, func(ctx context.Context, session *sdk.ClientSession) (err error) {
		reply, err = session.CallTool(ctx, &sdk.CallToolParams{Name: f.Function, Arguments: args})
		return err
	})
	if err != nil {
		return nil, err
	}
	r, err := readReply(reply, cmp.Or(call.Spill, os.TempDir()))
	if err == nil && reply.IsError {
		return nil, failure.New(failure.Tool, "%s", cmp.Or(r.Text, f.Name+" failed, and did not say why"))
	}
	return r, err
}

func readReply(reply *sdk.CallToolResult, folder string) (r *result, err error) {
	r = &result{Data: fromWire(reply.StructuredContent)}
	var parts []string
	save := func(kind string, data []byte) {
		path := filepath.Join(folder, "mcp-"+hashOf(string(data))+hashOf(time.Now().String())+extensionOf(kind))
		err = errors.Join(err, (&tools.Call{}).WriteFile(path, func(file io.Writer) error {
			_, err := file.Write(data)
			return err
		}))
		r.Files, parts = append(r.Files, path), append(parts, fmt.Sprintf("[%s, saved as %s]", cmp.Or(kind, "a file"), path))
	}
	for _, content := range reply.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, c.Text)
		case *sdk.ImageContent:
			save(c.MIMEType, c.Data)
		case *sdk.AudioContent:
			save(c.MIMEType, c.Data)
		case *sdk.ResourceLink:
			parts = append(parts, fmt.Sprintf("[%s](%s)", c.Name, c.URI))
		case *sdk.EmbeddedResource:
			if c.Resource != nil && len(c.Resource.Blob) > 0 {
				save(c.Resource.MIMEType, c.Resource.Blob)
			} else if c.Resource != nil {
				parts = append(parts, c.Resource.Text)
			}
		}
	}
	if r.Text = strings.Join(parts, "\n"); r.Text == "" {
		r.Text, _ = value.Text(r.Data)
	} else if parsed, err := value.ParseJSON([]byte(r.Text)); r.Data == nil && err == nil {
		r.Data = parsed
	}
	return r, err
}

// extensionOf gives only harmless ones, since the server names the type.
func extensionOf(mediaType string) string {
	_, subtype, _ := strings.Cut(mediaType, "/")
	if slices.Contains([]string{"png", "jpeg", "gif", "webp", "pdf", "wav", "ogg", "zip"}, subtype) {
		return "." + subtype
	}
	return ".bin"
}

// fromWire is a value of what the library decoded from JSON.
func fromWire(decoded any) any {
	data, _ := json.Marshal(decoded)
	parsed, _ := value.ParseJSON(data)
	return parsed
}
