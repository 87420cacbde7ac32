package pdf

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
)

// output is a file being made. Object n is at index n-1.
type output struct{ objects []any }

func (o *output) add(v any) ref {
	o.objects = append(o.objects, v)
	return ref{number: len(o.objects)}
}

func (o *output) set(r ref, v any) { o.objects[r.number-1] = v }

func (o *output) write(w io.Writer, trailer dict) error {
	out := bufio.NewWriter(w)
	offset, _ := out.WriteString("%PDF-1.7\n%\xE2\xE3\xCF\xD3\n")
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(o.objects)+1)
	var text []byte
	for i, object := range o.objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", offset)
		text = append(appendObject(fmt.Appendf(text[:0], "%d 0 obj\n", i+1), object), "\nendobj\n"...)
		offset += len(text)
		_, _ = out.Write(text) // Flush reports the first error
	}
	trailer["Size"] = len(o.objects) + 1
	_, _ = out.Write(fmt.Appendf(appendObject(append(table, "trailer\n"...), trailer), "\nstartxref\n%d\n%%%%EOF\n", offset))
	return out.Flush()
}

func appendObject(out []byte, v any) []byte {
	switch v := v.(type) {
	case bool, int:
		return fmt.Append(out, v)
	case float64:
		return strconv.AppendFloat(out, v, 'f', -1, 32)
	case string:
		return fmt.Appendf(out, "<%X>", v)
	case ref:
		return fmt.Appendf(out, "%d 0 R", v.number)
	case name:
		out = append(out, '/')
		for _, c := range []byte(v) {
			if isDelimiter(c) || c == '#' || c < '!' || c > '~' {
				out = fmt.Appendf(out, "#%02X", c)
			} else {
				out = append(out, c)
			}
		}
		return out
	case array:
		out = append(out, '[')
		for _, element := range v {
			out = append(appendObject(out, element), ' ')
		}
		return append(out, ']')
	case dict:
		out = append(out, "<<"...)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v[key] != nil {
				out = appendObject(append(appendObject(out, key), ' '), v[key])
			}
		}
		return append(out, ">>"...)
	case *stream:
		v.dict["Length"] = len(v.packed)
		return append(append(append(appendObject(out, v.dict), "\nstream\n"...), v.packed...), "\nendstream"...)
	}
	return append(out, "null"...)
}
