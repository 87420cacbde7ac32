package pdf

import "bytes"

// resolve follows a reference. What is missing, or refers to itself, is nil.
func (f *File) resolve(v any) any {
	r, ok := v.(ref)
	if !ok {
		return v
	}
	object, known := f.objects[r.number]
	if known || f.depth > maxNesting || f.err != nil {
		return object
	}
	f.depth++
	defer func() { f.depth-- }()
	f.objects[r.number] = nil
	if at := f.places[r.number]; at.container > 0 {
		f.openContainer(at.container, func(int) {})
	} else if at.offset > 0 {
		f.objects[r.number] = f.objectAt(at.offset, r.number)
	}
	f.objects[r.number] = f.resolve(f.objects[r.number])
	return f.objects[r.number]
}

// objectAt reads the object at an offset, which must have the number unless that is negative.
func (f *File) objectAt(offset, number int) any {
	p := f.parserAt(offset)
	found, _ := p.next().(int)
	generation, _ := p.next().(int)
	if !p.accept("obj") || number >= 0 && found != number {
		return nil
	}
	if p.refs = true; f.cipher != nil {
		p.decrypt = f.cipher.forObject(ref{found, generation})
	}
	object := p.next()
	entries, ok := object.(dict)
	if !f.spend(p.at-offset) || !ok || !p.accept("stream") {
		return object
	}
	rest := bytes.TrimPrefix(bytes.TrimPrefix(f.data[p.at:], []byte("\r")), []byte("\n"))
	length, ok := f.resolve(entries["Length"]).(int)
	if !ok || length < 0 || length > len(rest) || !(&parser{data: rest, at: length}).accept("endstream") {
		packed, _, _ := bytes.Cut(rest, []byte("endstream"))
		length = len(packed)
		f.spend(length)
	}
	s := &stream{entries, rest[:length]}
	if p.decrypt != nil && entries["Type"] != name("XRef") && entries["Subtype"] != name("Image") {
		s.packed = p.decrypt(s.packed)
	}
	return s
}

// openContainer reads a stream of objects, and keeps those that are still current.
func (f *File) openContainer(container int, found func(number int)) {
	s, ok := f.resolve(ref{number: container}).(*stream)
	if !ok || f.opened[container] {
		return
	}
	f.opened[container] = true
	index := &parser{data: f.unpack(s)}
	for range int(f.number(s.dict["N"])) {
		number, _ := index.next().(int)
		offset, ok := index.next().(int)
		offset += int(f.number(s.dict["First"]))
		if !ok || offset < 0 || offset > len(index.data) || f.err != nil {
			return
		}
		if found(number); f.places[number].container == container {
			p := &parser{data: index.data, at: offset, refs: true}
			f.objects[number] = p.next()
			f.spend(p.at - offset)
		}
	}
}

func (f *File) dict(v any) dict {
	switch v := f.resolve(v).(type) {
	case dict:
		return v
	case *stream:
		return v.dict
	}
	return nil
}

func (f *File) array(v any) array {
	list, _ := f.resolve(v).(array)
	return list
}

// list takes one object for a list of one, as filters and contents may be given.
func (f *File) list(v any) array {
	if list, ok := f.resolve(v).(array); ok || f.resolve(v) == nil {
		return list
	}
	return array{v}
}

func (f *File) name(v any) name {
	n, _ := f.resolve(v).(name)
	return n
}

func (f *File) bytes(v any) string {
	s, _ := f.resolve(v).(string)
	return s
}

func (f *File) number(v any) float64 {
	switch v := f.resolve(v).(type) {
	case int:
		return float64(v)
	case float64:
		return v
	}
	return 0
}

func (f *File) numbers(v any) []float64 {
	var numbers []float64
	for _, element := range f.array(v) {
		numbers = append(numbers, f.number(element))
	}
	return numbers
}

// text reads a string that is meant for people, such as a bookmark's.
func (f *File) text(v any) string {
	s := f.bytes(v)
	switch {
	case len(s) >= 2 && s[:2] == "\xFE\xFF":
		return fromUTF16(s[2:])
	case len(s) >= 3 && s[:3] == "\xEF\xBB\xBF":
		return s[3:]
	}
	runes := make([]rune, len(s))
	for i := range runes {
		if runes[i] = rune(s[i]); s[i] >= 0x80 && s[i] <= 0xA0 {
			runes[i] = []rune("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €")[s[i]-0x80]
		}
	}
	return string(runes)
}
