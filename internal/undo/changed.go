package undo

// Changed lists the paths that the run has changed, as far as it has been recorded.
func (l *Ledger) Changed() (paths []string) {
	for _, c := range l.files {
		if c.changed() {
			paths = append(paths, c.path)
		}
	}
	return paths
}
