package secret

import (
	"cmp"
	"context"
	"crypto/cipher"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ax/dsl/reference"
	"ax/dsl/value"
	"ax/engine/failure"
)

// keyName is a name that no stored secret can have.
const keyName = "vault.key"

// shortestNumber is the number of digits from which a number that equals a secret is taken for it, rather than for a count.
const shortestNumber = 6

// Redactor swaps the values of secrets and the references of one run. It opens the vault on first use.
// A nil Redactor knows no secret.
type Redactor struct {
	nonce  string
	vault  Vault
	others map[string]string

	once    sync.Once
	opened  Opened
	locked  error
	numbers map[int]string
	finder  *finder // nil if there is nothing to find
}

// NewRedactor does no I/O. others are values to treat as secrets too, under names with a dot in them.
func NewRedactor(vault Vault, nonce string, others map[string]string) *Redactor {
	return &Redactor{nonce: nonce, vault: vault, others: others}
}

type contextKey struct{}

// With hands a redactor to the nodes that must mask what they stream, store or send.
func With(ctx context.Context, r *Redactor) context.Context {
	return context.WithValue(ctx, contextKey{}, r)
}

// In returns the redactor of a call, or nil.
func In(ctx context.Context) *Redactor {
	r, _ := ctx.Value(contextKey{}).(*Redactor)
	return r
}

// Active reports whether there is any value to look for.
func (r *Redactor) Active() bool {
	if r == nil {
		return false
	}
	r.once.Do(r.load)
	return r.finder != nil
}

func (r *Redactor) load() {
	if r.opened, r.locked = r.vault.Open(); len(r.opened.Values)+len(r.others) == 0 {
		return
	}
	values := map[string]string{}
	r.numbers = map[int]string{}
	maps.Copy(values, r.others)
	maps.Copy(values, r.opened.Values)
	if len(r.opened.Key) >= shortestPiece {
		values[keyName] = r.opened.Key
	}
	for name, text := range values {
		if n, err := strconv.Atoi(text); err == nil && len(text) >= shortestNumber && strconv.Itoa(n) == text {
			r.numbers[n] = r.referTo(pattern{name, form{plainForm, text}})
		}
	}
	r.finder = newFinder(values)
}

// Cipher encrypts data that may hold a secret. It is nil if no secret is stored, or the vault is locked.
func (r *Redactor) Cipher() cipher.AEAD {
	r.Active()
	return r.opened.Cipher
}

// Value returns a stored secret, or "" if it is not set.
func (r *Redactor) Value(name string) (string, error) {
	if r.Active(); r.locked == nil {
		return r.opened.Values[name], nil
	}
	if list, err := r.vault.List(); err == nil && !slices.ContainsFunc(list, func(s Listed) bool { return s.Name == name }) {
		return "", nil
	}
	return "", r.locked
}

// Reference returns what stands for a stored secret, or nil if it is not set.
func (r *Redactor) Reference(name string) (any, error) {
	text, err := r.Value(name)
	if text == "" {
		return nil, err
	}
	return r.referTo(pattern{name, form{plainForm, text}}), nil
}

func (r *Redactor) referTo(p pattern) string {
	oneLine := strings.TrimSpace(p.text) == p.text && !strings.ContainsAny(p.text, "\r\n")
	return reference.Reference{Name: p.name, Form: p.id, OneLine: oneLine, Nonce: r.nonce}.String()
}

// ConcealText puts a reference in the place of every secret in text.
func (r *Redactor) ConcealText(text string) string {
	if !r.Active() {
		return text
	}
	var done strings.Builder
	for {
		// A secret's characters may occur inside a reference.
		before, _, after, found := reference.Cut(text)
		concealed, _ := r.finder.replace(before, false, r.referTo)
		if !found && done.Len() == 0 {
			return concealed
		}
		done.WriteString(concealed)
		if done.WriteString(text[len(before) : len(text)-len(after)]); !found {
			return done.String()
		}
		text = after
	}
}

// Conceal is [Redactor.ConcealText] for all of a value.
func (r *Redactor) Conceal(v any) any {
	if r.Active() {
		v, _ = rewriter{r.ConcealText, r.numbers}.rewrite(v)
	}
	return v
}

// MaskText puts *** in the place of every secret and every reference in text.
func (r *Redactor) MaskText(text string) string { return reference.Masked(r.ConcealText(text)) }

// Mask is [Redactor.MaskText] for all of a value.
func (r *Redactor) Mask(v any) any { return Rewrite(r.Conceal(v), reference.Masked) }

// Reveal puts the values in the place of this run's references.
func (r *Redactor) Reveal(v any) (revealed any, err error) {
	revealed = Rewrite(v, func(text string) string {
		if !reference.In(text) {
			return text
		}
		var b strings.Builder
		for found := true; found; {
			before, ref, after, isThere := reference.Cut(text)
			if found = isThere; found && ref.Nonce == r.nonce {
				spelt, spellErr := r.spell(ref)
				err = cmp.Or(err, spellErr)
				b.WriteString(before + spelt)
			} else {
				b.WriteString(text[:len(text)-len(after)])
			}
			text = after
		}
		return b.String()
	})
	return revealed, err
}

func (r *Redactor) spell(ref reference.Reference) (string, error) {
	id, cut, isCut := strings.Cut(ref.Form, ".")
	var text string
	if r.Active() {
		text = r.finder.spellings[ref.Name][id]
	}
	switch n, _ := strconv.Atoi(cut); {
	case text != "" && isCut:
		text = text[:min(n, len(text))]
	case text != "":
	case r.locked != nil:
		return "", r.locked
	case r.opened.Values[ref.Name] == "":
		return "", failure.New(failure.Input, "the secret %s is no longer set (store it with: ax secret set %[1]s)", ref.Name)
	default:
		return "", failure.New(failure.Input, "the secret %s has changed since this run read a part of it: play the playbook again", ref.Name)
	}
	for range ref.Escapes {
		text = escapeJSON(text)
	}
	for range -ref.Escapes {
		parsed, err := value.ParseJSON([]byte(`"` + text + `"`))
		if err != nil {
			return "", fmt.Errorf("fromJSON read the secret %s as part of a JSON string, and it is not valid there", ref.Name)
		}
		text = parsed.(string)
	}
	return text, nil
}
