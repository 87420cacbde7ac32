package daemon

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/text"
)

const (
	hooksPath = "/hooks/"
	maxBody   = 1 << 20
	maxQueued = 1000 // requests, for each webhook
)

// Hook is how to call a webhook. Its token starts that playbook, and opens nothing else.
type Hook struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// HookOf returns how to call a schedule whose kind is webhook.
func HookOf(a *app.App, s Schedule) (Hook, error) {
	secret, err := token(a)
	return Hook{urlOf(cmp.Or(lastAddress(a).Port, DefaultPort)) + hooksPath + url.PathEscape(s.Spec), hookToken(secret, s.ID)}, err
}

func hookToken(secret, id string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("webhook " + id))
	return hex.EncodeToString(mac.Sum(nil)[:20])
}

func (d *Daemon) serveHook(w http.ResponseWriter, r *http.Request) {
	code, run, err := d.takeRequest(w, r)
	reply := map[string]string{"run": run}
	if err != nil {
		reply = map[string]string{"error": strings.ToValidUTF8(err.Error(), "?")}
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(code)
	_ = json.MarshalWrite(w, reply) // the caller may have left
}

// findHook needs the right name and the right token, so that a caller without one learns nothing of the other.
func (d *Daemon) findHook(name, given string) (s Schedule, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	err = d.reload()
	for _, e := range d.entries {
		if e.Kind == dsl.OnWebhook && e.Spec == name && hmac.Equal([]byte(given), []byte(hookToken(d.Address.Token, e.ID))) {
			return e.Schedule, nil
		}
	}
	return s, err
}

// takeRequest accepts a request only once its firing is stored.
func (d *Daemon) takeRequest(w http.ResponseWriter, r *http.Request) (code int, run string, err error) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return http.StatusMethodNotAllowed, "", errors.New("a webhook takes POST")
	}
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	s, err := d.findHook(strings.TrimPrefix(r.URL.Path, hooksPath), strings.TrimSpace(given))
	if err != nil {
		d.logf("cannot read the schedules: %v", err)
		return http.StatusInternalServerError, "", errors.New("ax cannot read its schedules")
	} else if s.ID == "" || !strings.EqualFold(scheme, "Bearer") {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return http.StatusUnauthorized, "", errors.New("no webhook has this name and token: send Authorization: Bearer TOKEN, as ax schedule list --tokens shows it")
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(30 * time.Second))
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, "", fmt.Errorf("the body is over the limit of %d MB", maxBody>>20)
	}
	body, unreadable := parseBody(r.Header.Get("Content-Type"), data)
	if err = cmp.Or(err, unreadable); err != nil {
		return http.StatusBadRequest, "", fmt.Errorf("the body: %w", err)
	}
	cause := s.Cause(d.settings.now(), "body", body, "query", fieldsOf(r.URL.Query()))
	if err := d.checkInputs(s, cause); err != nil {
		return http.StatusBadRequest, "", err
	}
	return d.fireHook(s.ID, cause)
}

func parseBody(contentType string, data []byte) (any, error) {
	content, _, err := text.Decode(data)
	mediaType, _, _ := mime.ParseMediaType(contentType)
	isForm := mediaType == "application/x-www-form-urlencoded"
	switch {
	case err != nil:
		return nil, err
	case content == "":
		return value.Map{}, nil
	case strings.HasSuffix(mediaType, "json"), isForm && strings.ContainsAny(content[:1], "{["): // curl -d calls anything a form
		return value.ParseJSON([]byte(content))
	case isForm:
		fields, err := url.ParseQuery(content)
		return fieldsOf(fields), err
	}
	return content, nil
}

func fieldsOf(values url.Values) any {
	fields := map[string]any{}
	// A Korean Windows spells a form in CP949.
	decoded := func(field string) string {
		content, _, _ := text.Decode([]byte(field))
		return cmp.Or(content, strings.ToValidUTF8(field, "\ufffd"))
	}
	for name, given := range values {
		for i := range given {
			given[i] = decoded(given[i])
		}
		name = decoded(name)
		if fields[name] = given; len(given) == 1 {
			fields[name] = given[0]
		}
	}
	return value.From(fields)
}

// checkInputs refuses a request that does not give what the playbook needs. If the playbook itself is broken, the request waits for the repair.
func (d *Daemon) checkInputs(s Schedule, cause value.Map) (unfit error) {
	if session, err := d.Hub.App.Open(s.Plan.Workspace, s.Plan.Options); err == nil {
		defer session.Close()
		if session.Load(s.Plan.Ref) == nil {
			_, unfit = session.TriggerInputs(s.Definition, cause)
		}
	}
	if errors.Is(unfit, app.ErrTriggerEdited) {
		return nil
	}
	return unfit
}

func (d *Daemon) fireHook(id string, cause value.Map) (code int, run string, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch e := d.entries[id]; {
	case e == nil || e.Paused:
		return http.StatusServiceUnavailable, "", errors.New("this webhook is paused")
	case e.queued >= maxQueued:
		return http.StatusTooManyRequests, "", fmt.Errorf("%d requests are waiting already", maxQueued)
	case d.overlaps(e):
		return http.StatusConflict, "", errors.New("the last run is still at work")
	}
	firing := newFiring(cause)
	if err := d.db.Fire(id, nil, firing); err != nil {
		return http.StatusInternalServerError, "", err
	}
	d.enqueue(&job{Firing: firing})
	d.dispatch()
	return http.StatusAccepted, firing.Run, nil
}
