package textcall

import (
	"strings"

	"ax/internal/llm"
)

// find returns the calls that end text, and what comes before them.
func find(text string) (lead string, calls []call) {
	whole := scanner{rest: text}
	if whole.unmarked(); whole.finished() {
		return "", whole.calls
	}
	start := firstMarker(text)
	if start < 0 || !introducesAction(text[:start]) {
		return "", nil
	}
	s := scanner{rest: text[start:]}
	for !s.failed && !s.finished() {
		s.marked()
	}
	if s.failed {
		return "", nil
	}
	return text[:start], s.calls
}

// firstMarker finds where a call first opens outside code, quotation and thinking, or returns -1.
func firstMarker(text string) int {
	closer, lineStart := "", 0 // what ends the passage that is being skipped
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch {
		case text[i] == '\n':
			if lineStart = i + 1; closer == "`" {
				closer = ""
			}
		case closer != "":
			if strings.HasPrefix(rest, closer) {
				i, closer = i+len(closer)-1, ""
			}
		case text[i] == '`', strings.HasPrefix(rest, "~~~"):
			closer = rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))]
			i += len(closer) - 1
		case strings.HasPrefix(rest, "<think>"):
			closer = "</think>"
		case strings.HasPrefix(rest, "[THINK]"):
			closer = "[/THINK]"
		case strings.IndexByte("<[-t", text[i]) >= 0 && opensCall(rest):
			// Only the first counts: a later one may be inside this one's arguments.
			if line := text[lineStart:i]; strings.HasPrefix(strings.TrimLeft(line, " "), ">") || lineStart > 0 && isIndentedCode(line) {
				return -1
			}
			return i
		}
	}
	return -1
}

func isIndentedCode(line string) bool {
	return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
}

// introducesAction tells "Let me read it." from "A call looks like this:" by the last paragraph before the call.
func introducesAction(lead string) bool {
	lead = strings.TrimSpace(lead)
	if i := strings.LastIndex(lead, "\n\n"); i >= 0 {
		lead = lead[i:]
	}
	lead = strings.ReplaceAll(strings.ToLower(lead), "’", "'")
	switch {
	case lead == "":
		return true
	case llm.ContainsAny(lead, "for example", "an example", "example:", "example call", "for instance", "e.g.", "like this", "like so", "look like", "looks like:",
		"syntax:", "format:", "this format", "the syntax of", "would ", "could ", "you can", "how to", "if you", "do not", "don't", "never", "won't", "will not", "cannot", "can't",
		"예를 들", "예시", "예제", "예:", "형식", "다음과 같", "이렇게", "려면", "마세요", "않겠"):
		return false
	case strings.HasSuffix(lead, "."), strings.HasSuffix(lead, "!"), strings.HasSuffix(lead, "。"):
		return true
	}
	intends := llm.ContainsAny(lead, "let me", "let's", "i'll", "i will", "i need", "i'm going", "i am going", "겠습니다", "게요")
	return intends && strings.HasSuffix(lead, ":")
}
