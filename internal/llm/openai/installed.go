package openai

import "context"

// Installed lists the models that the server has.
func (p *Provider) Installed(ctx context.Context) ([]string, error) { return p.names(ctx) }
