package mcp

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Prefix starts the name of every server's tool, and of no built-in one.
const Prefix = "mcp_"

const (
	longestName   = 64 // that every provider of models takes
	longestServer = 32
	hashLength    = 6
)

func hashOf(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:])[:hashLength]
}

func clean(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9', r == '-':
			return r
		case r > '~':
			return -1
		}
		return '_'
	}, name)
}

// spellings gives names spellings that differ, fit in limit and do not depend on their order.
// A name that is fine as it is keeps its spelling.
func spellings(names []string, limit int) map[string]string {
	uses := map[string]int{}
	for _, name := range names {
		uses[clean(name)]++
	}
	spelled := make(map[string]string, len(names))
	for _, name := range names {
		text := clean(name)
		if text == "" || len(text) != len(name) || len(text) > limit || text != name && uses[text] > 1 {
			text = strings.TrimLeft(strings.TrimRight(text[:min(len(text), limit-hashLength-1)], "_")+"_"+hashOf(name), "_")
		}
		spelled[name] = text
	}
	return spelled
}
