package system

import (
	"cmp"
	"context"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/desktop"
	"ax/tools"
)

func desktopTools() []*tools.Tool {
	// Reading is dangerous too: people copy passwords.
	clipboard := tools.New(spec("clipboard", tools.Dangerous, "Read the clipboard's text or, given text, replace it."), useClipboard)
	clipboard.Subject = func(args value.Map) string {
		if args.Get("text") == nil {
			return "read"
		}
		return "write"
	}
	open := tools.New(spec("open_item", tools.Dangerous, "Open a file, a folder or a URL in the user's own app."), openItem)
	open.Subject = func(args value.Map) string {
		if args.Get("url") != nil {
			return hostOf(args)
		}
		return "file"
	}
	return []*tools.Tool{clipboard, open, tools.New(spec("notify", tools.Write, "Show a desktop notification."), notify)}
}

type clipboardArgs struct {
	Text *string `json:"text,omitempty"`
}

type clipboardResult struct {
	Text string `json:"text"`
}

func useClipboard(ctx context.Context, call *tools.Call, args clipboardArgs) (*clipboardResult, error) {
	if args.Text == nil {
		text, err := desktop.ReadText(ctx)
		return &clipboardResult{text}, err
	}
	if err := call.Touch(); err != nil {
		return nil, err
	}
	return &clipboardResult{*args.Text}, desktop.WriteText(ctx, *args.Text)
}

type notifyArgs struct {
	Message string `json:"message"`
	Title   string `json:"title" default:"ax"`
}

func notify(ctx context.Context, call *tools.Call, args notifyArgs) (*struct{}, error) {
	if err := call.Touch(); err != nil {
		return nil, err
	}
	return &struct{}{}, desktop.Notify(ctx, args.Title, args.Message)
}

type openArgs struct {
	Path string `json:"path,omitempty" path:"read"`
	URL  string `json:"url,omitempty"`
}

type openResult struct {
	Opened string `json:"opened"`
}

func openItem(ctx context.Context, call *tools.Call, args openArgs) (*openResult, error) {
	var target string
	var err error
	switch {
	case (args.Path == "") == (args.URL == ""):
		err = failure.New(failure.Input, "give either path or url")
	case args.URL != "":
		target, err = urlToOpen(ctx, call, args.URL)
	default:
		target, err = fileToOpen(call, args.Path)
	}
	if err == nil {
		err = call.Touch()
	}
	if err != nil {
		return nil, err
	}
	return &openResult{target}, desktop.Open(ctx, target)
}

// urlToOpen holds a model to internal mode, of which the browser knows nothing.
func urlToOpen(ctx context.Context, call *tools.Call, given string) (string, error) {
	address, err := parseURL(given)
	if err != nil {
		return "", err
	}
	if byModel(call) && call.Confine.Offline {
		port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
		conn, err := call.Network.DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), port))
		if err != nil {
			return "", networkFailure(ctx, address.Host, err)
		}
		conn.Close()
	}
	return strings.ReplaceAll(address.String(), `"`, "%22"), nil
}

// viewable are the kinds of file that a model may open. Opening another may run it, outside the sandbox.
const viewable = ".pdf .docx .xlsx .pptx .hwp .hwpx .odt .ods .odp .csv .tsv .txt .md .log .json .html .htm .png .jpg .jpeg .gif .webp .bmp .svg .mp3 .mp4 .wav"

func fileToOpen(call *tools.Call, given string) (string, error) {
	path, err := call.RealPath(given)
	if err != nil || !byModel(call) {
		return path, err
	}
	info, err := call.Stat(path)
	if err != nil {
		return "", err
	}
	// On macOS a folder with an extension may be an app.
	if extension := strings.ToLower(filepath.Ext(path)); info.IsDir() && extension == "" || !info.IsDir() && slices.Contains(strings.Fields(viewable), extension) {
		return path, nil
	}
	return "", failure.New(failure.Denied, "a model may open only documents, pictures and plain folders, since opening %s could run it", call.Rel(given))
}
