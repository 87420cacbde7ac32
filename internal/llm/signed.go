package llm

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Signed is what a vendor wants back, unchanged, with a reply of its own: thinking and its signatures.
type Signed struct {
	Seal   string   `json:"seal"`   // of the message, and of the context in which the vendor takes the blocks back
	Blocks []string `json:"blocks"` // in a form that only that vendor's package reads
}

// Context is a fingerprint of all that a vendor ties its signatures to. Signatures whose context has changed,
// through another model, another system text or condensing, are left out: sending them would fail the request.
type Context [sha256.Size]byte

// NewContext starts from the model, and whatever else comes before the messages.
func NewContext(parts ...string) Context {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return Context(hash.Sum(nil))
}

// Then is the context after m, sent with or without its signatures.
func (c Context) Then(m *Message, signed bool) Context {
	digest := m.digest.Load()
	if digest == nil {
		parts := []string{string(m.Role), m.Text, m.CallID}
		for _, call := range m.Calls {
			parts = append(parts, call.ID, call.Name, JSON(call.Arguments))
		}
		for _, image := range m.Images {
			parts = append(parts, string(image.Data))
		}
		digest = new(NewContext(parts...))
		m.digest.Store(digest)
	}
	joined := append(append(make([]byte, 0, 2*sha256.Size+1), c[:]...), digest[:]...)
	if signed {
		joined = append(joined, 1)
	}
	return sha256.Sum256(joined)
}

func (c Context) seal(m *Message) string {
	after := c.Then(m, true)
	return hex.EncodeToString(after[:16])
}

// Sign keeps blocks with a reply that was made in this context.
func (c Context) Sign(m *Message, blocks []string) { m.Signed = &Signed{c.seal(m), blocks} }

// Signed reports whether m has signatures that hold in this context.
func (c Context) Signed(m *Message) bool { return m.Signed != nil && m.Signed.Seal == c.seal(m) }
