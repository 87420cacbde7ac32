//go:build desktop && !(linux && gtk3)

package main

const pageOptions = ""

// fade leaves opacity to the page.
func (*system) fade(int) {}
