package ollama

import (
	"context"
	"slices"
)

// Installed lists the models that may be used.
func (p *Provider) Installed(ctx context.Context) ([]string, error) {
	models, err := p.list(ctx, "api/tags")
	return names(slices.DeleteFunc(models, func(m listed) bool {
		return !p.options.AllowCloud && (m.RemoteHost != "" || isCloudName(m.Name))
	})), err
}
