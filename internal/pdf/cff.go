package pdf

// cffReader reads a compact font program. Past its end it gives zeros.
type cffReader struct {
	data []byte
	at   int
}

func (r *cffReader) number(size int) int {
	if r.at += size; r.at < size || r.at > len(r.data) {
		return 0
	}
	return codeOf(string(r.data[r.at-size : r.at]))
}

func (r *cffReader) index() (items [][]byte) {
	count := r.number(2)
	if count == 0 {
		return nil
	}
	size := min(r.number(1), 4)
	base := r.at + (count+1)*size - 1
	from := base + r.number(size)
	for range count {
		to := base + r.number(size)
		if from < 0 || from > to || to > len(r.data) {
			return nil
		}
		items, from = append(items, r.data[from:to]), to
	}
	r.at = from
	return items
}

// cffSettings reads a dictionary's operators of one byte, each with its last whole number.
func cffSettings(data []byte) map[int]int {
	settings, last := map[int]int{}, 0
	for r := (&cffReader{data: data}); r.at < len(data); {
		switch c := r.number(1); {
		case c == 12:
			r.at++
		case c < 28:
			settings[c] = last
		case c <= 29:
			last = r.number(2 * (c - 27))
		case c == 30:
			for r.at < len(data) && r.number(1)&0xF != 0xF {
			}
		case c <= 246:
			last = c - 139
		default: // only the positive ones matter here
			last = (c-247)<<8 + r.number(1) + 108
		}
	}
	return settings
}

// cffEncoding fills in what a font program, as TeX's are, says its codes mean.
func cffEncoding(data []byte, table *[256]string) {
	const charsetKey, encodingKey, standardNames = 15, 16, 391
	r := &cffReader{data: data, at: 2}
	r.at = r.number(1)
	r.index()
	tops, names := r.index(), r.index()
	if len(tops) == 0 {
		return
	}
	settings := cffSettings(tops[0])
	if settings[encodingKey] == 0 {
		for c := ' '; c < 0x7F; c++ {
			table[c] = string(c)
		}
	}
	if settings[encodingKey] <= 1 || settings[charsetKey] <= 2 {
		return
	}
	var ids, codes []int // of the glyphs, in order
	r.at = settings[charsetKey]
	for format := min(r.number(1), 2); len(ids) < len(table); {
		for id, more := r.number(2), r.number(format); more >= 0; id, more = id+1, more-1 {
			ids = append(ids, id)
		}
	}
	r.at = settings[encodingKey]
	for format, count := r.number(1)&1, r.number(1); count > 0; count-- {
		for code, more := r.number(1), r.number(format); more >= 0; code, more = code+1, more-1 {
			codes = append(codes, code)
		}
	}
	for i, code := range codes[:min(len(codes), len(table))] {
		switch id := ids[i]; {
		case id >= 1 && id <= 95:
			table[byte(code)] = string(rune(id + 31))
		case id >= standardNames && id-standardNames < len(names):
			table[byte(code)] = glyphText(string(names[id-standardNames]))
		default:
			table[byte(code)] = map[int]string{105: "“", 109: "fi", 110: "fl", 111: "–", 114: "·", 116: "•", 119: "”", 137: "—", 156: "±", 166: "−", 168: "×", 266: "ff", 267: "ffi", 268: "ffl"}[id]
		}
	}
}
