package sandbox

import (
	"errors"
	"testing"
)

// WithoutTheOS makes this a computer with no sandbox, as Windows is, until the test ends.
func WithoutTheOS(t *testing.T) {
	before := probed
	probed = func() error { return errors.New("turned off by the test") }
	t.Cleanup(func() { probed = before })
}
