// Package sandbox confines the programs that a model chooses to run.
package sandbox

// Available reports whether this computer enforces all of a confinement.
func Available() bool { return false }
