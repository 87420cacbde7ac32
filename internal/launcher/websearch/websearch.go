// Package websearch makes the links that search the web in the user's browser.
package websearch

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"
	"unicode"

	"ax/engine/failure"
	"ax/tools"
)

const placeholder = "{query}"

// Engine is a search site.
type Engine struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Prefix string `json:"prefix"` // typed before a query, it chooses this engine

	template string
}

// Engines lists those that are built in.
func Engines() []Engine {
	return []Engine{
		{"google", "Google", "g", "https://www.google.com/search?q={query}"},
		{"naver", "Naver", "n", "https://search.naver.com/search.naver?query={query}"},
		{"duckduckgo", "DuckDuckGo", "d", "https://duckduckgo.com/?q={query}"},
		{"yahoo", "Yahoo", "y", "https://search.yahoo.com/search?p={query}"},
		{"wikipedia", "Wikipedia", "w", "https://en.wikipedia.org/w/index.php?search={query}"},
	}
}

// Named returns a built-in engine, or makes one of a URL that has {query} after its host.
func Named(name string) (Engine, error) {
	for _, e := range Engines() {
		if strings.EqualFold(e.Name, name) {
			return e, nil
		}
	}
	address, err := url.Parse(name)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || !strings.Contains(name, placeholder) {
		return Engine{}, fmt.Errorf("%q is not google, naver, duckduckgo, yahoo, wikipedia, or a URL with %s in it", name, placeholder)
	}
	return Engine{Name: name, Title: address.Hostname(), template: name}, nil
}

// Parse reads "n 날씨" as a search of Naver, and text with no prefix as one of the usual engine.
func Parse(text, usual string) (engine Engine, query string, prefixed bool) {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	for _, e := range Engines() {
		if rest != "" && (strings.EqualFold(first, e.Prefix) || strings.EqualFold(first, e.Name)) {
			return e, strings.TrimSpace(rest), true
		}
	}
	engine, _ = Named(usual)
	return cmp.Or(engine, Engines()[0]), strings.TrimSpace(text), false
}

// Link is the address of the results. The browser knows nothing of internal mode, so the network is asked here, without the query.
func (e Engine) Link(ctx context.Context, query string, internal bool, network tools.Dialer) (string, error) {
	template := e.template
	if e.Name == "wikipedia" && strings.ContainsFunc(query, func(r rune) bool { return unicode.Is(unicode.Hangul, r) }) {
		template = strings.Replace(template, "//en.", "//ko.", 1)
	}
	link := strings.ReplaceAll(template, placeholder, strings.ReplaceAll(url.QueryEscape(query), "+", "%20"))
	address, err := url.Parse(link)
	if err != nil || !internal {
		return link, err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	conn, err := network.DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), port))
	if err != nil {
		return "", failure.New(failure.Of(err).Kind, "%s was not searched: %v", e.Title, err)
	}
	return link, conn.Close()
}
