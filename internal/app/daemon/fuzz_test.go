package daemon

import (
	"testing"

	"ax/dsl/value"
)

func FuzzWebhookBody(f *testing.F) {
	f.Add("application/json; charset=utf-8", []byte(`{"a": [1.5, {"$time": "x"}]}`))
	f.Add("application/x-www-form-urlencoded", []byte("a=1&a=2&%ED%95%9C=%ff"))
	f.Add("text/plain", []byte("\xff\xfea\x00"))
	f.Fuzz(func(t *testing.T, contentType string, data []byte) {
		body, err := parseBody(contentType, data)
		if err != nil {
			return
		}
		if _, err := value.Decode(value.Encode(nil, body)); err != nil {
			t.Fatalf("it cannot be read back from a journal: %v", err)
		}
	})
}
