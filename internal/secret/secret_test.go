package secret

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
	"pgregory.net/rapid"

	"ax/dsl/reference"
	"ax/dsl/value"
)

// No test may reach the keyring of the computer that runs it.
func TestMain(m *testing.M) {
	keyring.MockInit()
	os.Exit(m.Run())
}

func TestTheKeyIsHeldByTheOSOrByTheUser(t *testing.T) {
	for _, key := range []GivenKey{{}, {Text: "긴 암호 문구"}} {
		vault := Vault{t.TempDir(), key}
		if err := vault.Set("A", "zebra-123"); err != nil {
			t.Fatal(err)
		}
		opened, err := vault.Open()
		if err != nil || opened.Values["A"] != "zebra-123" {
			t.Fatal(opened.Values, err)
		}
		if stored, _ := os.ReadFile(vault.path()); strings.Contains(string(stored), "zebra") || strings.Contains(string(stored), opened.Key) {
			t.Errorf("the file holds the secret or the key: %s", stored)
		}
	}
}

func TestALostKeyIsNotReplaced(t *testing.T) {
	vault := Vault{Home: t.TempDir()}
	if err := vault.Set("A", "zebra-123"); err != nil {
		t.Fatal(err)
	}
	keyring.MockInit()
	if err := vault.Set("B", "zebra-456"); err == nil || !strings.Contains(err.Error(), "locked") {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(vault.Remove("A"), vault.Set("B", "zebra-456")); err != nil {
		t.Error(err)
	}
}

func TestWithoutAKeyringTheErrorNamesTheOtherWay(t *testing.T) {
	keyring.MockInitWithError(errors.New("no session bus"))
	defer keyring.MockInit()
	if err := (Vault{Home: t.TempDir()}).Set("A", "zebra-123"); err == nil || !strings.Contains(err.Error(), KeyVariable) {
		t.Errorf("got %v", err)
	}
}

func knowing(nonce, secret string) *Redactor {
	return NewRedactor(Vault{Home: "nowhere"}, nonce, map[string]string{"test.A": secret})
}

func TestSpellingsAreMasked(t *testing.T) {
	const secret = `p@ss "비밀"/<word>&zebra zebra-zebra-zebra-zebra-zebra-zebra-zebra`
	escaped, _ := json.Marshal(secret)
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	for _, text := range []string{
		url.QueryEscape(secret), url.PathEscape(secret), string(escaped), value.Describe(secret), encoded, encoded[:76] + "\n" + encoded[76:],
		base64.StdEncoding.EncodeToString([]byte("me:" + secret)), base64.StdEncoding.EncodeToString([]byte("user:" + secret + "\n")),
		base64.URLEncoding.EncodeToString([]byte("kim:" + secret)),
	} {
		if left := strings.ReplaceAll(knowing("N", secret).MaskText(text), reference.Mask, ""); len(left) > 16 {
			t.Errorf("%s leaves %s", text, left)
		}
	}
}

func TestOnlyItsOwnRunRevealsAReference(t *testing.T) {
	concealed := knowing("N", "123456").Conceal([]any{123456, value.MapOf("123456", "x")})
	if text, _ := value.Text(concealed); strings.Contains(text, "123456") {
		t.Fatal(text)
	}
	if revealed, err := knowing("M", "123456").Reveal(concealed); err != nil || !value.Equal(revealed, concealed) {
		t.Error(revealed, err)
	}
}

func TestConcealingLosesNothingAndStreamsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[한글]["\\\n a/]{2,12}[한글]`).Draw(t, "secret")
		r := knowing("N", secret)
		pieces := []string{" ", "…", "***", "\n", secret[:3], secret[:len(secret)-3]}
		for _, f := range formsOf(secret) {
			pieces = append(pieces, f.text)
		}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		concealed := r.ConcealText(text)
		if revealed, err := r.Reveal(concealed); err != nil || revealed != text || strings.Contains(concealed, secret) {
			t.Fatalf("%q became %q and then %q: %v", text, concealed, revealed, err)
		}
		if revealed, err := r.Reveal(escapeJSON(r.ConcealText(secret))); err != nil || revealed != escapeJSON(secret) {
			t.Fatalf("as JSON it became %q: %v", revealed, err)
		}
		text = strings.ReplaceAll(text, "…", "") // a stream need not wait for a message's cut
		stream, streamed := r.Stream(), ""
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, min(20, len(rest))).Draw(t, "size")
			streamed, rest = streamed+string(stream.Next([]byte(rest[:n]))), rest[n:]
		}
		if streamed += string(stream.End()); streamed != r.MaskText(text) {
			t.Fatalf("in pieces %q, whole %q", streamed, r.MaskText(text))
		}
	})
}

func FuzzReveal(f *testing.F) {
	r := knowing("N", `zebra"123`)
	f.Add(r.ConcealText(`a zebra"123 zebra"12…`))
	f.Fuzz(func(t *testing.T, text string) {
		revealed, _ := r.Reveal(text)
		if masked := r.MaskText(revealed.(string)); strings.Contains(masked, `zebra"123`) {
			t.Errorf("%q shows as %q", text, masked)
		}
	})
}

func BenchmarkConceal(b *testing.B) {
	r, text := knowing("N", "sk-live-0123456789abcdefghij"), strings.Repeat("2026-03-01 서울 some words of a log line, status=200\n", 20_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r.ConcealText(text)
	}
}
