package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ax/dsl/value"
)

// mostCalls is how many calls run at a time. Further ones wait.
const mostCalls = 8

// Offer is a tool that ax serves.
type Offer struct {
	Name, Description string
	Inputs            *value.Type
	Outputs           []string // the names in its data, if they are known
	// Call may tell of progress from any goroutine, until it returns.
	Call func(ctx context.Context, inputs value.Map, progress func(string)) Reply
}

// Reply is how a call went.
type Reply struct {
	Text   string // data as JSON if it is empty
	Data   value.Map
	Run    string
	Failed bool
}

// Serve answers a client until its input ends or ctx does, and then cancels the calls under way and waits for them.
func Serve(ctx context.Context, version string, offers []Offer, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	server := sdk.NewServer(&sdk.Implementation{Name: "ax", Version: version}, &sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	names := make([]string, len(offers))
	for i, offer := range offers {
		names[i] = offer.Name
	}
	spelled, slots := spellings(names, longestName), make(chan struct{}, mostCalls)
	for _, offer := range offers {
		server.AddTool(offer.tool(spelled[offer.Name]), offer.handler(ctx, slots))
	}
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(ending{in, cancel}), Writer: unclosed{out}, MaxLineLength: messageLimit})
	if ctx.Err() != nil {
		err = nil
	}
	cancel()
	for range mostCalls {
		slots <- struct{}{}
	}
	return err
}

// ending tells when a reader has ended.
type ending struct {
	io.Reader
	ended func()
}

func (e ending) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if err != nil {
		e.ended()
	}
	return n, err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func (o Offer) tool(name string) *sdk.Tool {
	tool := &sdk.Tool{Name: name, Title: o.Name, Description: cmp.Or(o.Description, "Play the playbook "+o.Name), InputSchema: o.Inputs.Schema()}
	if len(o.Outputs) > 0 {
		// Their types are left open: that of a state which was skipped is nil.
		outputs := value.ObjectType()
		for _, name := range o.Outputs {
			outputs.Fields = append(outputs.Fields, value.Property{Name: name, Type: value.AnyType})
		}
		tool.OutputSchema = outputs.Schema()
	}
	return tool
}

func (o Offer) handler(serving context.Context, slots chan struct{}) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		var inputs value.Map
		if given := request.Params.Arguments; len(given) > 0 && string(given) != "null" && inputs.UnmarshalJSON(given) != nil {
			return o.answer(Reply{Text: "the arguments must be an object", Failed: true})
		}
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return nil, errors.New("the call was cancelled before it began")
		}
		return o.answer(o.Call(ctx, inputs, progressOf(ctx, request)))
	}
}

func progressOf(ctx context.Context, request *sdk.CallToolRequest) func(string) {
	var mutex sync.Mutex
	params := sdk.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken()}
	return func(message string) {
		mutex.Lock()
		defer mutex.Unlock()
		if params.ProgressToken != nil && ctx.Err() == nil {
			params.Progress, params.Message = params.Progress+1, message
			_ = request.Session.NotifyProgress(ctx, new(params)) // a client that has gone ends the serving
		}
	}
}

func (o Offer) answer(reply Reply) (*sdk.CallToolResult, error) {
	result := &sdk.CallToolResult{IsError: reply.Failed}
	if reply.Run != "" {
		result.Meta = sdk.Meta{"ax/run": reply.Run}
	}
	if !reply.Failed {
		data, err := value.AppendJSON(nil, reply.Data)
		if err != nil {
			return o.answer(Reply{Text: fmt.Sprintf("the run %s succeeded, but its outputs cannot be sent: %v", reply.Run, err), Run: reply.Run, Failed: true})
		}
		result.StructuredContent, reply.Text = reply.Data, cmp.Or(reply.Text, string(data))
	}
	result.Content = []sdk.Content{&sdk.TextContent{Text: reply.Text}}
	return result, nil
}
