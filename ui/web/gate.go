package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"ax/internal/app/daemon"
)

// ticketLife lets the link in a notification wait overnight.
const ticketLife = 24 * time.Hour

// pagePolicy lets a page use only its own files, and turn no text into markup.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Link is the address of a page, such as "inbox" or "runs/ID", that signs one browser in.
// It holds a ticket that works once, and not the token, since links end up in histories and lists of processes.
func Link(address daemon.Address, page string) string {
	ticket := seal(address.Token, "ticket", strconv.FormatInt(time.Now().UnixMilli(), 10)+" "+rand.Text()[:8])
	return strings.TrimSuffix(address.URL, "/") + "/?ticket=" + ticket + "#/" + strings.TrimLeft(page, "#/")
}

// seal signs a text for one purpose. The result is safe in a URL.
func seal(key, purpose, text string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(purpose + "\x00" + text))
	return base64.RawURLEncoding.EncodeToString([]byte(text)) + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

func unseal(key, purpose, sealed string) (text string, ok bool) {
	encoded, _, _ := strings.Cut(sealed, ".")
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	return string(data), err == nil && same(sealed, seal(key, purpose, string(data)))
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// gate knows who may use the API. A browser keeps its key in the page's storage: a cookie would go to every port of this host.
type gate struct {
	token      string
	browserKey string // dies with the process, so whatever has the port next learns nothing of use
	opened     time.Time

	mutex sync.Mutex
	spent map[string]bool // tickets
}

func (g *gate) signIn(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		Ticket string `json:"ticket"`
	}](r)
	if err != nil {
		return nil, err
	}
	text, isOurs := unseal(g.token, "ticket", body.Ticket)
	stamp, _, _ := strings.Cut(text, " ")
	made, _ := strconv.ParseInt(stamp, 10, 64)
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if !isOurs || g.spent[text] || made < g.opened.UnixMilli() || time.Since(time.UnixMilli(made)) > ticketLife {
		return nil, refusal{http.StatusUnauthorized, errors.New("this link has been used, or is too old: get a new one with ax serve")}
	}
	g.spent[text] = true
	return map[string]string{"key": g.browserKey}, nil
}

func (g *gate) signedIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !isBearer || given == "" || !same(given, g.token) && !same(given, g.browserKey) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, refusal{http.StatusUnauthorized, errors.New("send the daemon's token in the header Authorization: Bearer TOKEN")})
			return
		}
		next.ServeHTTP(w, r)
	})
}

// guarded keeps out the pages of other sites, those that have pointed their own name at this computer too.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-DNS-Prefetch-Control", "off")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		host, _, _ := net.SplitHostPort(r.Host)
		switch origin := r.Header.Get("Origin"); {
		case host != "127.0.0.1" && host != "localhost" && host != "::1":
			refuse(w, refusal{http.StatusForbidden, errors.New("ax answers only at 127.0.0.1 and localhost")})
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, refusal{http.StatusForbidden, errors.New("ax does not answer the pages of other sites")})
		default:
			next.ServeHTTP(w, r)
		}
	})
}
