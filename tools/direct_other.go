//go:build !linux

package tools

func isDirect(string) bool { return false }
