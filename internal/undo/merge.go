package undo

import "slices"

// Merge folds the ledgers of processes that changed files for one run, in the order of their clocks.
// The first is the run's own, which has the checkpoints. The result is for reading and planning.
func Merge(ledgers []*Ledger) *Ledger {
	if len(ledgers) == 1 {
		return ledgers[0]
	}
	type owned struct {
		entry
		by *Ledger
	}
	var all []owned
	whole := &Ledger{cipher: ledgers[0].cipher, files: courses{}, copies: map[string]saved{}}
	for _, l := range ledgers {
		for _, e := range l.entries {
			all = append(all, owned{e, l})
		}
		for hash, place := range l.copies {
			place.folder = l.runFolder
			whole.copies[hash] = place
		}
	}
	slices.SortStableFunc(all, func(a, b owned) int { return a.written.Compare(b.written) })
	changing := map[string][]*Ledger{} // by path
	for _, e := range all {
		e.Seen = slices.Clone(e.Seen)
		for i := range e.Seen {
			s, key := &e.Seen[i], keyOf(e.Seen[i].Path)
			changing[key] = slices.DeleteFunc(changing[key], func(l *Ledger) bool { return l == e.by })
			// What one process finds while another is changing the path is the run's doing too.
			if s.ByRun = s.ByRun || len(changing[key]) > 0; s.Pending {
				changing[key] = append(changing[key], e.by)
			}
			whole.files.see(*s)
		}
		whole.entries = append(whole.entries, e.entry)
	}
	return whole
}
