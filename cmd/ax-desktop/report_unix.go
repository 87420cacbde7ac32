//go:build desktop && !windows

package main

import (
	"fmt"
	"os"
)

func report(err error) { fmt.Fprintln(os.Stderr, "ax-desktop:", err) }
