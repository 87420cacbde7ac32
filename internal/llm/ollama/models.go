package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/suggest"
)

// defaultWindow is asked for unless something says otherwise. Ollama's own
// default on an office PC is too small for an agent, and the length that a
// model was trained for can take more memory than the PC has.
const defaultWindow = 32768

// The first versions that refuse input that does not fit, and that know the :local suffix.
var (
	refusesOverflowSince = []int{0, 12, 4}
	localSuffixSince     = []int{0, 17, 6}
)

// listed is an entry of /api/tags or /api/ps.
type listed struct {
	Name       string `json:"name"`
	Size       int64  `json:"size"`
	RemoteHost string `json:"remote_host"`
	Window     int    `json:"context_length"`
}

// shown is the answer of /api/show.
type shown struct {
	Capabilities []llm.Capability `json:"capabilities"`
	RemoteHost   string           `json:"remote_host"`
	Parameters   string           `json:"parameters"`
	Info         value.Map        `json:"model_info"`
}

func (s *shown) family() string { return value.Field[string](s.Info, "general.architecture") }

// ownWindow is the num_ctx of the model's Modelfile, or 0.
func (s *shown) ownWindow() int {
	words := strings.Fields(s.Parameters)
	if i := slices.Index(words, "num_ctx"); i >= 0 && i+1 < len(words) {
		window, _ := strconv.Atoi(words[i+1])
		return window
	}
	return 0
}

// Choose picks the installed chat model that supports tools and, among equals, is largest.
func (p *Provider) Choose(ctx context.Context) (string, error) {
	installed, err := p.list(ctx, "api/tags")
	if err != nil {
		return "", err
	}
	slices.SortStableFunc(installed, func(a, b listed) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Name, b.Name)) })
	withoutTools := ""
	for _, m := range installed {
		if m.Name == "" || m.RemoteHost != "" || isCloudName(m.Name) {
			continue
		}
		about, err := p.show(ctx, m.Name)
		if _, damaged := errors.AsType[*llm.Refusal](err); damaged {
			continue
		} else if err != nil {
			return "", err
		}
		model := llm.Model{Capabilities: about.Capabilities}
		embeds := len(about.Capabilities) == 0 && (strings.Contains(m.Name, "embed") || strings.Contains(about.family(), "bert"))
		switch {
		case about.RemoteHost != "", embeds, model.Lacks(llm.Completion), model.Has("embedding"):
		case model.Has(llm.ToolUse):
			return m.Name, nil
		case withoutTools == "":
			withoutTools = m.Name
		}
	}
	if withoutTools == "" {
		return "", failure.New(failure.Model, "Ollama at %s has no local chat model (installed: %s). Get one with `ollama pull qwen3:8b`", p.server.Address(), llm.List(names(installed)))
	}
	return withoutTools, nil
}

// Describe implements [llm.Provider].
func (p *Provider) Describe(ctx context.Context, name string) (*llm.Model, error) {
	// Even asking about such a name would reach the cloud.
	if isCloudName(name) && !p.options.AllowCloud {
		return nil, p.cloudRefusal(name)
	}
	version, err := p.version(ctx)
	if err != nil {
		return nil, err
	}
	about, err := p.show(ctx, name)
	if err != nil {
		return nil, p.explain(ctx, name, err)
	}
	if about.RemoteHost != "" && !p.options.AllowCloud {
		return nil, p.cloudRefusal(name)
	}
	model := &llm.Model{
		Name: name, WireName: name, Family: about.family(), Capabilities: about.Capabilities,
		Window: p.window(ctx, name, about), CutsSilently: !atLeast(version, refusesOverflowSince),
		Parameters: value.Field[int](about.Info, "general.parameter_count"), Thinks: slices.Contains(about.Capabilities, llm.Reasoning),
	}
	model.NoTools = model.Lacks(llm.ToolUse)
	if model.Lacks(llm.Completion) {
		return nil, failure.New(failure.Model, "%s is not a chat model: choose another", name)
	}
	// With the suffix, the server itself refuses a model that is later pointed at the cloud.
	if !p.options.AllowCloud && atLeast(version, localSuffixSince) && !strings.HasSuffix(name, ":local") {
		model.WireName += ":local"
	}
	return model, nil
}

func (p *Provider) window(ctx context.Context, name string, about *shown) int {
	window := cmp.Or(p.options.Window, about.ownWindow())
	if window == 0 {
		// A larger window that is already loaded fits in memory, and using it saves a reload.
		window = defaultWindow
		loaded, _ := p.list(ctx, "api/ps")
		for _, m := range loaded {
			if m.Name == name || m.Name == name+":latest" {
				window = max(window, m.Window)
			}
		}
	}
	if trained := value.Field[int](about.Info, about.family()+".context_length"); trained > 0 {
		return min(window, trained)
	}
	return window
}

// Status implements [llm.Provider].
func (p *Provider) Status(ctx context.Context) (string, error) {
	version, err := p.version(ctx)
	if err != nil {
		return "", err
	}
	installed, err := p.list(ctx, "api/tags")
	if err != nil {
		return "", err
	}
	status := fmt.Sprintf("Ollama %s at %s; installed: %s", version, p.server.Address(), llm.List(names(installed)))
	loaded, _ := p.list(ctx, "api/ps")
	for _, m := range loaded {
		status += fmt.Sprintf("; %s is loaded with a window of %d", m.Name, m.Window)
	}
	var server struct {
		Cloud struct {
			Disabled bool `json:"disabled"`
		} `json:"cloud"`
	}
	switch {
	case p.server.Get(ctx, "api/status", &server) == nil && server.Cloud.Disabled:
		return status + "; the server has cloud models turned off", nil
	case p.options.AllowCloud:
		return status + "; cloud models are allowed", nil
	}
	return status + "; ax refuses cloud models (OLLAMA_NO_CLOUD=1 turns them off in the server too)", nil
}

// explain turns "not found" into what to do about it.
func (p *Provider) explain(ctx context.Context, name string, err error) error {
	if !llm.NoSuchModel(err) {
		return err
	}
	installed, _ := p.list(ctx, "api/tags")
	hint := ""
	if nearest := suggest.Nearest(name, names(installed)); nearest != "" && nearest != name {
		hint = fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return failure.New(failure.Model, "Ollama at %s has no model %q%s. Get it with `ollama pull %s`, or use one that is installed: %s",
		p.server.Address(), name, hint, name, llm.List(names(installed)))
}

func (p *Provider) list(ctx context.Context, path string) ([]listed, error) {
	var answer struct {
		Models []listed `json:"models"`
	}
	err := p.server.Get(ctx, path, &answer)
	return answer.Models, err
}

func (p *Provider) show(ctx context.Context, name string) (*shown, error) {
	about := new(shown)
	return about, p.server.Post(ctx, "api/show", value.MapOf("model", name), about)
}

// version is "" if a gateway in front of the server hides it.
func (p *Provider) version(ctx context.Context) (string, error) {
	var answer struct {
		Version string `json:"version"`
	}
	err := p.server.Get(ctx, "api/version", &answer)
	if llm.Withheld(err) {
		return "", nil
	}
	return answer.Version, err
}

func atLeast(version string, least []int) bool {
	parts := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &parts[0], &parts[1], &parts[2]) // what is unreadable counts as old
	return slices.Compare(parts, least) >= 0
}

func names(models []listed) []string {
	list := make([]string, len(models))
	for i, m := range models {
		list[i] = m.Name
	}
	return list
}

func isCloudName(name string) bool {
	colon := strings.LastIndexByte(name, ':')
	tag := strings.ToLower(strings.TrimSpace(name[colon+1:]))
	return colon >= 0 && (tag == "cloud" || strings.HasSuffix(tag, "-cloud"))
}

func (p *Provider) cloudRefusal(name string) error {
	return failure.New(failure.Denied, "%s runs in Ollama's cloud, so prompts would leave this network. Choose a local model%s", name, p.options.CloudAdvice)
}
