package system

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"ax/internal/extract"
	"ax/tools"
)

type fetchArgs struct {
	URL     string            `json:"url"`
	Links   bool              `json:"links,omitempty" doc:"List the page's links after its text"`
	Headers map[string]string `json:"headers,omitempty"`
	Timeout time.Duration     `json:"timeout" default:"60s"`
}

type page struct {
	URL   string `json:"url" doc:"After redirects"`
	Title string `json:"title"`
	Text  string `json:"text" doc:"As Markdown"`
	Links []link `json:"links" doc:"Empty unless asked for"`
}

type link struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}

func (s *Session) fetch(ctx context.Context, call *tools.Call, args fetchArgs) (*page, error) {
	result := &page{}
	r := request{tool: webFetch, method: http.MethodGet, url: args.URL, headers: args.Headers, timeout: args.Timeout}
	err := s.exchange(ctx, call, r, func(response *http.Response) error {
		data, err := readBody(response)
		if err = cmp.Or(statusFailure(response, ""), err); err != nil || len(data) == 0 {
			return err
		}
		return result.read(ctx, response, data, args.Links)
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (p *page) read(ctx context.Context, response *http.Response, data []byte, withLinks bool) (err error) {
	address, sniffed := response.Request.URL, http.DetectContentType(data)
	p.URL = address.Redacted()
	name, source := path.Base(address.Path), ""
	isHTML := strings.Contains(strings.ToLower(cmp.Or(response.Header.Get("Content-Type"), sniffed)), "html")
	if strings.HasPrefix(sniffed, "text/") {
		if source, err = decodeBody(response, data); err != nil || !isHTML {
			p.Text = source
			return err
		}
		name, data = "page.html", []byte("\uFEFF"+source)
	}
	document, err := extract.Read(ctx, name, data)
	if err != nil {
		return fmt.Errorf("%s: %w", address.Host+address.Path, err)
	}
	document.Blocks = slices.DeleteFunc(document.Blocks, func(b extract.Block) bool {
		return isHTML && (b.Aside || b.Kind == extract.Picture && b.Text == "")
	})
	p.Text = document.Markdown()
	p.scan(source, address, withLinks)
	if len(p.Links) > 0 {
		lines := []string{p.Text, "Links:"}
		for _, l := range p.Links {
			lines = append(lines, fmt.Sprintf("- [%s](%s)", l.Text, l.URL))
		}
		p.Text = strings.Join(lines, "\n")
	}
	return nil
}

// scan finds the title and the links, which are no part of a document's text.
func (p *page) scan(source string, base *url.URL, withLinks bool) {
	var words strings.Builder
	var target string
	seen := map[string]bool{}
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken && (withLinks || p.Title == ""); {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			words.WriteString(token.Data)
		case token.Data != "a" && token.Data != "title" && token.Data != "base":
		case token.Type != html.EndTagToken:
			words.Reset()
			if to := destination(token, base); to == nil {
				target = ""
			} else if target = to.Redacted(); token.Data == "base" {
				base = to
			}
		case token.Data == "title":
			p.Title = cmp.Or(p.Title, strings.Join(strings.Fields(words.String()), " "))
		case withLinks && target != "" && !seen[target]:
			seen[target] = true
			p.Links = append(p.Links, link{strings.Join(strings.Fields(words.String()), " "), target})
		}
	}
}

// destination is nil unless the tag leads to another page.
func destination(tag html.Token, base *url.URL) *url.URL {
	for _, attribute := range tag.Attr {
		if attribute.Key != "href" || strings.HasPrefix(attribute.Val, "#") {
			continue
		}
		if to, err := base.Parse(strings.TrimSpace(attribute.Val)); err == nil && (to.Scheme == "http" || to.Scheme == "https") {
			return to
		}
	}
	return nil
}
