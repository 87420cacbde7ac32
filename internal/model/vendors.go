package model

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"ax/engine/failure"
	"ax/internal/llm"
)

// vendor is a company's own service.
type vendor struct {
	host, path   string
	keyVariables []string
	// What a token costs to read from the cache, and to write to it, where an uncached one costs 1.
	cacheRead, cacheWrite float64
}

// vendorOf is nil for the kinds that are self-hosted.
func vendorOf(kind string) *vendor {
	switch kind {
	case "openai":
		return &vendor{"api.openai.com", "/v1", []string{"OPENAI_API_KEY"}, 1, 1}
	case "claude":
		return &vendor{"api.anthropic.com", "/v1", []string{"ANTHROPIC_API_KEY"}, 0.1, 1.25}
	case "gemini":
		return &vendor{"generativelanguage.googleapis.com", "/v1beta", []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, 0.1, 1}
	}
	return nil
}

// locate finds the provider's address and key. A key from the environment goes only to the vendor
// itself: many other servers speak its protocol, and the user never said that they may have it.
func (v *vendor) locate(p Provider) (address *url.URL, key string, err error) {
	address, err = llm.ParseURL(cmp.Or(p.URL, "https://"+v.host), v.path)
	if err != nil {
		return nil, "", err
	}
	key = strings.TrimSpace(p.APIKey)
	if !strings.EqualFold(address.Hostname(), v.host) {
		return address, key, nil
	}
	address.Scheme = "https"
	for _, name := range v.keyVariables {
		key = cmp.Or(key, strings.TrimSpace(os.Getenv(name)))
	}
	if key == "" {
		return nil, "", failure.New(failure.Model, "%s needs a key: set the provider's api_key, or %s", v.host, v.keyVariables[0])
	}
	return address, key, nil
}

// prices fills in what the settings leave out.
func (p Provider) prices() Price {
	price, usual := p.Price, cmp.Or(vendorOf(p.Kind), &vendor{cacheRead: 1, cacheWrite: 1})
	price.CacheRead = cmp.Or(price.CacheRead, price.Input*usual.cacheRead)
	price.CacheWrite = cmp.Or(price.CacheWrite, price.Input*usual.cacheWrite)
	return price
}
