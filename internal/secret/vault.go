// Package secret keeps secrets encrypted, and keeps their values out of all that a run shows or stores.
//
// A [Vault] is the file that holds them. A [Redactor] stands between one run and the world:
// it puts references in the place of values on the way in, and values in the place of references on the way out.
package secret

import (
	"crypto/cipher"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"ax/dsl/reference"
	"ax/dsl/value"
	"ax/internal/atomicfile"
	"ax/internal/suggest"
)

// MaxLength is the size of the largest secret.
const MaxLength = 64 << 10

const vaultFormat = 1

// Vault is the secrets of one ax home.
type Vault struct {
	Home string
	Key  GivenKey
}

// Listed is all that can be known of a secret without the key.
type Listed struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
}

type vaultFile struct {
	Format  int            `json:"format"`
	Holder  string         `json:"holder"`
	Salt    []byte         `json:"salt"` // also names the key in the OS's keyring
	Secrets []sealedSecret `json:"secrets"`
}

type sealedSecret struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
	Sealed  []byte    `json:"sealed"` // bound to the name
}

func (f *vaultFile) remove(name string) (found bool) {
	count := len(f.Secrets)
	f.Secrets = slices.DeleteFunc(f.Secrets, func(s sealedSecret) bool { return s.Name == name })
	return len(f.Secrets) < count
}

func (v Vault) path() string { return filepath.Join(v.Home, "secrets.json") }

func (v Vault) read() (file vaultFile, err error) {
	data, err := os.ReadFile(v.path())
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return file, err
	}
	decoded, err := value.Decode(data)
	if err == nil {
		err = value.Into(decoded, &file)
	}
	switch {
	case err != nil:
		return file, fmt.Errorf("%s is damaged: %w", v.path(), err)
	case file.Format > vaultFormat:
		return file, fmt.Errorf("%s is from a newer ax: upgrade this one", v.path())
	}
	return file, nil
}

// update changes the file under a lock, so that two commands at once lose nothing.
func (v Vault) update(change func(*vaultFile) error) error {
	if err := os.MkdirAll(v.Home, 0o700); err != nil {
		return err
	}
	lock := flock.New(v.path() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	file, err := v.read()
	if err == nil {
		err = change(&file)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(v.path(), func(w io.Writer) error {
		if temp, ok := w.(*os.File); ok {
			_ = temp.Chmod(0o600) // some file systems have no modes
		}
		_, err := w.Write(append(value.Encode(nil, file), '\n'))
		return err
	})
}

// List returns the secrets by name. It needs no key.
func (v Vault) List() ([]Listed, error) {
	file, err := v.read()
	list := make([]Listed, len(file.Secrets))
	for i, s := range file.Secrets {
		list[i] = Listed{s.Name, s.Updated}
	}
	return list, err
}

// CheckName refuses a name that an expression could not spell. It does not repeat it, as it may be a value typed in the wrong place.
func CheckName(name string) error {
	const digits, letters = "0123456789", "_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if name == "" || len(name) > 100 || strings.Trim(name, digits+letters) != "" || strings.Contains(digits, name[:1]) {
		return errors.New("a secret's name is made of English letters, digits and _, such as API_TOKEN; its value is typed when asked for, or piped in")
	}
	return nil
}

// CheckValue refuses a value that could not be masked.
func CheckValue(text string) error {
	switch {
	case len(text) > MaxLength:
		return fmt.Errorf("a secret is at most %d KB", MaxLength>>10)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return errors.New("a secret is text: store binary data in base64")
	case len(strings.TrimSpace(text)) < reference.MinLength:
		return fmt.Errorf("a secret has at least %d characters, or it would be found in most text", reference.MinLength)
	}
	return nil
}

// Set adds a secret, or replaces its value.
func (v Vault) Set(name, text string) error {
	if err := errors.Join(CheckName(name), CheckValue(text)); err != nil {
		return err
	}
	return v.update(func(file *vaultFile) error {
		if file.Salt == nil {
			file.Format, file.Salt = vaultFormat, random(16)
		}
		if len(file.Secrets) == 0 {
			file.Holder = heldByOS
			if v.Key != (GivenKey{}) {
				file.Holder = heldByUser
			}
		}
		opened, err := v.open(*file, len(file.Secrets) == 0)
		if err != nil {
			return err
		}
		file.remove(name)
		file.Secrets = append(file.Secrets, sealedSecret{name, time.Now().Truncate(time.Second), opened.Cipher.Seal(nil, nil, []byte(text), []byte(name))})
		slices.SortFunc(file.Secrets, func(a, b sealedSecret) int { return strings.Compare(a.Name, b.Name) })
		return nil
	})
}

// ErrUnknown means that no secret has the name.
var ErrUnknown = errors.New("no secret is called")

// Remove deletes a secret. It needs no key, so that a vault whose key is lost can be emptied.
func (v Vault) Remove(name string) error {
	return v.update(func(file *vaultFile) error {
		if file.remove(name) {
			return nil
		}
		var names []string
		for _, s := range file.Secrets {
			names = append(names, s.Name)
		}
		return fmt.Errorf("%w %q%s", ErrUnknown, name, suggest.Hint(name, names))
	})
}

// Opened is an unlocked vault.
type Opened struct {
	Values map[string]string
	Cipher cipher.AEAD // for other data that may hold a secret; it makes its own nonces
	Key    string
}

// Open unlocks the vault. An empty one needs no key, and has no cipher.
func (v Vault) Open() (Opened, error) {
	file, err := v.read()
	if err != nil || len(file.Secrets) == 0 {
		return Opened{}, err
	}
	return v.open(file, false)
}

// Cipher is [Opened.Cipher], even after the last secret has been removed.
func (v Vault) Cipher() (cipher.AEAD, error) {
	file, err := v.read()
	if err == nil && file.Salt == nil {
		err = fmt.Errorf("%s is gone", v.path())
	}
	if err != nil {
		return nil, err
	}
	opened, err := v.open(file, false)
	return opened.Cipher, err
}

func (v Vault) open(file vaultFile, isNew bool) (Opened, error) {
	key, err := v.key(file, isNew)
	if err != nil {
		return Opened{}, err
	}
	opened := Opened{Values: map[string]string{}, Key: key}
	if opened.Cipher, err = newCipher(key, file.Salt); err != nil {
		return Opened{}, err
	}
	for _, s := range file.Secrets {
		plain, err := opened.Cipher.Open(nil, nil, s.Sealed, []byte(s.Name))
		if err != nil {
			return Opened{}, fmt.Errorf("the key does not open the secret %s: give the key that it was stored with or, if that is lost, remove the secrets and set them anew", s.Name)
		}
		opened.Values[s.Name] = string(plain)
	}
	return opened, nil
}

func (v Vault) key(file vaultFile, isNew bool) (string, error) {
	if file.Holder == heldByUser {
		key, err := v.Key.read(v.Home)
		if err == nil && key == "" {
			err = errors.New("the secrets are locked: " + giveKey)
		}
		return key, err
	}
	key, err := keyFromOS("vault-"+hex.EncodeToString(file.Salt), isNew)
	switch {
	case err != nil && isNew:
		return "", fmt.Errorf("this computer has no keyring to hold the key (%w): %s", err, giveKey)
	case err != nil:
		return "", fmt.Errorf("the secrets are locked, as the system's keyring did not give their key: %w", err)
	}
	return key, nil
}
