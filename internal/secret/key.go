package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"ax/internal/text"
)

// The variables that give the key where the OS holds none.
const (
	KeyVariable     = "AX_SECRET_KEY"
	KeyFileVariable = "AX_SECRET_KEY_FILE"
)

// Who holds a vault's key.
const (
	heldByOS   = "os"
	heldByUser = "user"
)

const (
	keySize        = 32
	stretchRounds  = 600_000
	keyringService = "ax"
	// keyringPatience leaves time to type the keyring's password, and ends the wait where nobody does.
	keyringPatience = time.Minute
	giveKey         = "set " + KeyVariable + " to a passphrase, or " + KeyFileVariable + " to a file that holds one"
)

// GivenKey is a key that the user gave, as text or as the path of a file.
type GivenKey struct{ Text, File string }

// TakeKey reads the key's variables and removes them from the environment, so that no child process inherits them.
func TakeKey() GivenKey {
	key := GivenKey{os.Getenv(KeyVariable), os.Getenv(KeyFileVariable)}
	_, _ = os.Unsetenv(KeyVariable), os.Unsetenv(KeyFileVariable)
	return key
}

func (k GivenKey) read(home string) (string, error) {
	if k.Text != "" || k.File == "" {
		return strings.TrimSpace(k.Text), nil
	}
	data, err := os.ReadFile(k.File)
	if err != nil {
		return "", fmt.Errorf("%s: %w", KeyFileVariable, err)
	}
	if isInside(home, k.File) {
		return "", fmt.Errorf("the key file %s lies beside the secrets that it protects: move it out of %s", k.File, home)
	}
	content, _, err := text.Decode(data)
	if err != nil {
		return hex.EncodeToString(data), nil // random bytes are a key too
	}
	return strings.TrimSpace(content), nil
}

func isInside(folder, path string) bool {
	top, err := os.Stat(folder)
	if err != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path, _ = filepath.Abs(resolved)
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(top, info) {
			return true
		}
	}
	return false
}

// keyFromOS returns the key that the OS keeps under id. With create, it makes one if there is none.
func keyFromOS(id string, create bool) (string, error) {
	type answer struct {
		key string
		err error
	}
	answered := make(chan answer, 1)
	go func() {
		key, err := keyring.Get(keyringService, id)
		if errors.Is(err, keyring.ErrNotFound) && create {
			key = hex.EncodeToString(random(keySize))
			err = keyring.Set(keyringService, id, key)
		}
		answered <- answer{key, err}
	}()
	select {
	case a := <-answered:
		return a.key, a.err
	case <-time.After(keyringPatience):
		return "", errors.New("it did not answer")
	}
}

func random(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // it never fails
	return data
}

// newCipher derives AES-GCM from a key. 64 hexadecimal digits are a key already; anything else is stretched.
func newCipher(key string, salt []byte) (cipher.AEAD, error) {
	derived, err := hex.DecodeString(key)
	if err == nil && len(derived) >= keySize {
		derived, err = hkdf.Key(sha256.New, derived, salt, "", keySize)
	} else {
		derived, err = pbkdf2.Key(sha256.New, key, salt, stretchRounds, keySize)
	}
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
