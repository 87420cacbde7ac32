package app

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"

	"ax/dsl/reference"
	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/config"
	"ax/internal/journal"
	"ax/internal/secret"
)

// shortestKey keeps placeholders such as EMPTY, which servers without keys are given, from being masked.
const shortestKey = 12

var givenKey = sync.OnceValue(secret.TakeKey)

// Secrets is the user's vault.
func (a *App) Secrets() secret.Vault { return secret.Vault{Home: a.Home, Key: givenKey()} }

// useSecrets gives the session the references of its run.
func (s *Session) useSecrets() {
	if s.header.Nonce == "" {
		s.header.Nonce = rand.Text()
	}
	s.secrets = s.app.redactor(s.config, s.header.Nonce)
	s.models.ResolveKey = s.apiKey
}

func (a *App) redactor(settings config.Config, nonce string) *secret.Redactor {
	keys := map[string]string{}
	for server, provider := range settings.Providers {
		if table, name := keySource(provider.APIKey); table == "env" && len(os.Getenv(name)) >= shortestKey {
			keys["env."+name] = os.Getenv(name)
		} else if key := strings.TrimSpace(provider.APIKey); table == "" && len(key) >= shortestKey {
			keys["providers."+server] = key
		}
	}
	return secret.NewRedactor(a.Secrets(), nonce, keys)
}

// Masked is what a person typed, made fit to be kept in the home and told to a model.
func (a *App) Masked(text string) string {
	settings, _ := a.Config() // without it, the stored secrets are still masked
	return a.redactor(settings, "").MaskText(text)
}

// concealed is an answer with the references of its run, as it may wait in the inbox.
func (a *App) concealed(id string, answer value.Map) (value.Map, error) {
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return answer, err
	}
	h, err := readHeader(records)
	settings, _ := a.Config() // as in Masked
	return a.redactor(settings, h.Nonce).Conceal(answer).(value.Map), err
}

// keySource reads ${{ secrets.NAME }}, ${{ env.NAME }} and ${NAME}. Any other key has no table.
func keySource(key string) (table, name string) {
	if key = strings.TrimSpace(key); !strings.HasPrefix(key, "${") {
		return "", ""
	}
	table, name, hasTable := strings.Cut(strings.Trim(key, "${} "), ".")
	if !hasTable {
		table, name = "env", table
	}
	if secret.CheckName(name) != nil {
		return "unknown", ""
	}
	return table, name
}

func (s *Session) apiKey(written string) (key string, err error) {
	switch table, name := keySource(written); table {
	case "":
		return written, nil
	case "env":
		if key = os.Getenv(name); key == "" {
			err = fmt.Errorf("the environment variable %s is not set", name)
		}
	case "secrets":
		if key, err = s.secrets.Value(name); key == "" && err == nil {
			err = fmt.Errorf("secrets.%s is not set (store it with: ax secret set %[1]s)", name)
		}
	default:
		err = fmt.Errorf("write it as ${{ secrets.NAME }} or ${NAME}")
	}
	if err != nil {
		return "", failure.New(failure.Model, "api_key: %v", err)
	}
	return key, nil
}

// concealInputs puts references in the place of the secrets that the run was started with.
func (s *Session) concealInputs() error {
	s.header.Inputs, s.header.Trigger = s.secrets.Conceal(s.header.Inputs).(value.Map), s.secrets.Conceal(s.header.Trigger).(value.Map)
	if _, err := s.Playbook.Inputs.Coerce(s.header.Inputs); err != nil {
		return invalidf("an input of %s holds a stored secret, and so must be plain text: %s", s.Playbook.Name, reference.Masked(err.Error()))
	}
	return nil
}

// recordedHeader has inputs that any reader of the journal may show.
func (s *Session) recordedHeader() header {
	h := s.header
	given := []any{h.Inputs, h.Trigger}
	if masked := s.secrets.Mask(given).([]any); !value.Equal(masked, given) {
		h.Inputs, h.Trigger, h.Concealed = masked[0].(value.Map), masked[1].(value.Map), []value.Map{h.Inputs, h.Trigger}
	}
	return h
}

// restoreSecrets is the reverse of what was done to record the header and the sources.
func (s *Session) restoreSecrets() error {
	if h := &s.header; len(h.Concealed) == 2 {
		h.Inputs, h.Trigger = h.Concealed[0], h.Concealed[1]
	}
	s.useSecrets()
	for i := range s.sources {
		text, err := s.secrets.Reveal(s.sources[i].Source.Text)
		if err != nil {
			return fmt.Errorf("%s holds a secret: %w", s.sources[i].Source.Name, err)
		}
		s.sources[i].Source.Text = text.(string)
	}
	return nil
}

func (s *Session) concealedSource(recorded recordedSource) recordedSource {
	if !strings.HasPrefix(recorded.Source.ID, builtinPrefix) {
		recorded.Source.Text = s.secrets.ConcealText(recorded.Source.Text)
	}
	return recorded
}

// screen masks the records that are only for people to read, such as the audit's, since nodes write them from real arguments.
func (s *Session) screen(kind journal.Kind, payload []byte) []byte {
	switch kind {
	case journal.Session, journal.Source, journal.Start, journal.Request, journal.Process, journal.Result, journal.Question,
		journal.Timer, journal.Decision, journal.Object, journal.Event, journal.Files, journal.End:
		return payload
	}
	if decoded, err := value.Decode(payload); err == nil && s.secrets.Active() {
		return value.Encode(nil, s.secrets.Mask(decoded))
	}
	return payload
}

func (s *Session) maskedResult(result engine.Result) engine.Result {
	result.Outputs, result.Last = s.secrets.Mask(result.Outputs), s.secrets.Mask(result.Last)
	if result.Error != nil {
		result.Error.Message = s.secrets.MaskText(result.Error.Message)
	}
	return result
}

func (s *Session) maskedPreview(steps []engine.Planned) []engine.Planned {
	for i := range steps {
		step := &steps[i]
		step.Body, step.With = s.secrets.Mask(step.Body), s.secrets.Mask(step.With)
		for j, note := range step.Notes {
			step.Notes[j] = s.secrets.MaskText(note)
		}
	}
	return steps
}
