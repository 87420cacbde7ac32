package expression

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ax/dsl/reference"
)

var (
	oneLine   = reference.Reference{Name: "A", Form: "plain", OneLine: true, Nonce: "N"}.String()
	manyLines = reference.Reference{Name: "B", Form: "plain", Nonce: "N"}.String()
)

func TestSecretsAreAnsweredRightOrRefused(t *testing.T) {
	const refused = "refused"
	for text, want := range map[string]string{
		`toBase64(A)`: refused, `len(A)`: refused, `A[:2]`: refused, `A[0]`: refused, `upper("x" + A)`: refused, `int(A)`: refused,
		`A == "some words"`: refused, `A != B`: refused, `[A] == ["some words"]`: refused, `A in ["some words"]`: refused,
		`A < "b"`: refused, `A matches "a"`: refused, `A contains "secret"`: refused, `sort([A, "b"])`: refused, `sortBy([A, "b"], #)`: refused,
		`split(A, ":")`: refused, `split(B, "\n")`: refused, `trim(B)`: refused, `replace(A, "a", "b")`: refused, `fromJSON(A)`: refused,

		`[A == A, A == "", A == nil, A == "ok", "id=" + A == "name=kim lee", A in ["some words", A]]`: `[true,false,false,false,false,true]`,
		`[("ok " + A) contains "ok", hasPrefix("ok " + A, "no"), (A + " ok") endsWith "ok"]`:          `[true,false,true]`,
		`[len(split(A + "\n" + A, "\n")), trim(" " + A) == A, fromJSON(toJSON([A]))[0] == A]`:         `[2,true,true]`,
	} {
		got := evaluate(fmt.Sprintf("let A = %q; let B = %q; %s", oneLine, manyLines, text))
		if strings.Contains(got, "cannot look inside text that holds a secret") {
			got = refused
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAnAnswerAboutASecretHoldsForItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[ab]{4,5}`).Draw(t, "secret")
		left, right := rapid.StringMatching(`[abS]{0,4}`).Draw(t, "left"), rapid.StringMatching(`[ab]{0,6}|[abS]{0,3}`).Draw(t, "right")
		operator := rapid.SampledFrom([]string{"==", "!=", "contains", "startsWith", "endsWith"}).Draw(t, "operator")
		with := func(text string) string {
			return evaluate(strconv.Quote(strings.ReplaceAll(left, "S", text)) + " " + operator + " " + strconv.Quote(strings.ReplaceAll(right, "S", text)))
		}
		if got, want := with(oneLine), with(secret); got != want && !strings.Contains(got, "holds a secret") {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
