package undo

// Written lists the paths that the run's own tools and commands said they would change. It leaves out what was only found changed.
func (l *Ledger) Written() (paths []string) {
	for _, e := range l.entries {
		for _, s := range e.Seen {
			if s.Pending {
				paths = append(paths, s.Path)
			}
		}
	}
	return paths
}
