package data

import (
	"testing"
	"time"
)

// LimitQueries shortens, for one test, the time that a query may take.
func LimitQueries(t *testing.T, limit time.Duration) {
	before := longestQuery
	longestQuery = limit
	t.Cleanup(func() { longestQuery = before })
}
