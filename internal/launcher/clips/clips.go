// Package clips is the clipboard's history. All that was copied is stored encrypted.
package clips

import (
	"bytes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"
	"time"

	"github.com/disintegration/imaging"
	"github.com/gofrs/flock"

	"ax/internal/launcher/fuzzy"
	"ax/internal/secret"
	"ax/internal/store"
)

// The bounds on sizes.
const (
	LargestText   = 1 << 20
	LargestImage  = 16 << 20
	MostPixels    = 64 << 20
	largestTotal  = 128 << 20
	previewLength = 1000
)

// ErrTooLarge means that a copy was left out of the history.
var ErrTooLarge = errors.New("the history keeps no text over 1 MB, and no image over 16 MB or 64 megapixels")

// Content is what was copied: text, or else an image.
type Content struct {
	Text string `json:"text,omitempty"`
	PNG  []byte `json:"png,omitempty"`
}

// Clip describes an entry of the history.
type Clip struct {
	ID        int       `json:"id"`
	Preview   string    `json:"preview"` // the start of the text
	IsImage   bool      `json:"is_image"`
	Width     int       `json:"width,omitempty"`
	Height    int       `json:"height,omitempty"`
	Thumbnail []byte    `json:"thumbnail,omitempty"` // PNG
	Copied    time.Time `json:"copied"`
}

// Bounds is how many copies are kept, and for how long.
type Bounds struct{ Items, Days int }

// History is safe for concurrent use, by several processes too.
type History struct {
	Now func() time.Time

	store     *store.Store
	bounds    func() (Bounds, error)
	cipher    cipher.AEAD
	digestKey []byte
}

// Open unlocks the history. Its key is held as that of the user's secrets is, but is another, so that either can be reset alone.
func Open(db *store.Store, secrets secret.Vault, bounds func() (Bounds, error)) (*History, error) {
	const name = "CLIPBOARD"
	lock := flock.New(filepath.Join(secrets.Home, "clipboard.lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	vault := secret.Vault{Home: filepath.Join(secrets.Home, "launcher"), Key: secrets.Key}
	opened, err := vault.Open()
	if err == nil && opened.Cipher == nil {
		if err = errors.Join(vault.Set(name, rand.Text()), db.TrimClips(0, 0, time.Now())); err == nil { // older copies had a key that is gone
			opened, err = vault.Open()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the clipboard's history is kept only encrypted, and there is no key for it: %w", err)
	}
	return &History{time.Now, db, bounds, opened.Cipher, []byte(opened.Values[name])}, nil
}

func (h *History) seal(v any) []byte {
	plain, _ := json.Marshal(v) // these types cannot fail
	return h.cipher.Seal(nil, nil, plain, nil)
}

func (h *History) unseal(sealed []byte, into any) error {
	plain, err := h.cipher.Open(nil, nil, sealed, nil)
	if err != nil {
		return errors.New("a copy in the clipboard's history is damaged: clear the history")
	}
	return json.Unmarshal(plain, into)
}

// Add records a copy. The same content again moves to the top.
func (h *History) Add(content Content) error {
	if strings.TrimSpace(content.Text) == "" && len(content.PNG) == 0 {
		return nil
	}
	if content.Text != "" {
		content.PNG = nil
	}
	clip, err := describe(content)
	if err != nil {
		return err
	}
	digest := hmac.New(sha256.New, h.digestKey) // keyed, or a short password could be guessed from it
	digest.Write([]byte(content.Text))
	digest.Write(content.PNG)
	if err := h.store.PutClip(store.SealedClip{Digest: digest.Sum(nil), Copied: h.Now(), Summary: h.seal(clip)}, h.seal(content)); err != nil {
		return err
	}
	return h.trim()
}

func describe(content Content) (Clip, error) {
	if len(content.Text) > LargestText || len(content.PNG) > LargestImage {
		return Clip{}, ErrTooLarge
	}
	if text := strings.TrimSpace(content.Text); content.PNG == nil {
		return Clip{Preview: strings.ToValidUTF8(text[:min(len(text), previewLength)], "")}, nil
	}
	if size, err := png.DecodeConfig(bytes.NewReader(content.PNG)); err == nil && size.Width*size.Height > MostPixels {
		return Clip{}, ErrTooLarge
	}
	picture, err := png.Decode(bytes.NewReader(content.PNG))
	if err != nil {
		return Clip{}, fmt.Errorf("the copied image cannot be read: %w", err)
	}
	var thumbnail bytes.Buffer
	err = png.Encode(&thumbnail, imaging.Fit(picture, 160, 96, imaging.Box))
	size := picture.Bounds().Size()
	return Clip{Preview: fmt.Sprintf("Image %d × %d", size.X, size.Y), IsImage: true, Width: size.X, Height: size.Y, Thumbnail: thumbnail.Bytes()}, err
}

func (h *History) trim() error {
	bounds, err := h.bounds()
	if err != nil {
		return err // a fault in the settings must not cut the history down to the defaults
	}
	return h.store.TrimClips(bounds.Items, largestTotal, h.Now().AddDate(0, 0, -bounds.Days))
}

// List returns the newest copies or, given a query, those whose previews match it best.
func (h *History) List(query string, limit int) ([]Clip, error) {
	if err := h.trim(); err != nil {
		return nil, err
	}
	sealed, err := h.store.Clips()
	all, previews := make([]Clip, len(sealed)), make([]string, len(sealed))
	for i := 0; i < len(sealed) && err == nil; i++ {
		err = h.unseal(sealed[i].Summary, &all[i])
		all[i].ID, all[i].Copied, previews[i] = sealed[i].ID, sealed[i].Copied, all[i].Preview
	}
	if err != nil {
		return nil, err
	}
	found := []Clip{}
	for _, i := range fuzzy.Filter(query, previews) {
		if len(found) < limit {
			found = append(found, all[i])
		}
	}
	return found, nil
}

// Get returns all of a copy.
func (h *History) Get(id int) (content Content, err error) {
	sealed, err := h.store.ClipContent(id)
	if err == nil {
		err = h.unseal(sealed, &content)
	}
	return content, err
}

// Remove forgets a copy.
func (h *History) Remove(id int) error { return h.store.RemoveClip(id) }

// Clear forgets them all.
func (h *History) Clear() error { return h.store.TrimClips(0, 0, h.Now()) }
