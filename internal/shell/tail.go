package shell

import (
	"bytes"
	"strings"
	"sync"
)

// Tail keeps the end of a program's output. It is safe for concurrent use.
type Tail struct {
	Limit int // in bytes

	mutex sync.Mutex
	data  []byte
	total int
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.data) > 2*t.Limit {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-t.Limit:])]
	}
	t.data, t.total = append(t.data, p...), t.total+len(p)
	return len(p), nil
}

// Since returns as text at most the last limit bytes of what came after an offset.
// It also tells how many bytes it left out before those, and the offset at which to go on.
func (t *Tail) Since(offset, limit int) (text string, skipped, next int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	offset = min(max(offset, 0), t.total)
	data := t.data[len(t.data)-min(t.total-offset, limit, t.Limit):]
	if len(data) < t.total-offset {
		// Half a character would make all the rest look like another encoding.
		start := bytes.IndexByte(data[:len(data)/2], '\n') + 1
		if start == 0 {
			start = bytes.IndexByte(data[:len(data)/2], ' ') + 1
		}
		for data = data[start:]; start == 0 && len(data) > 0 && data[0]&0xC0 == 0x80; {
			data = data[1:]
		}
	}
	whole, start := wholeCharacters(data), t.total-len(data)
	return strings.ReplaceAll(readable(data[:whole]), "\r\n", "\n"), start - offset, start + whole
}
