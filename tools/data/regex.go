package data

import (
	"context"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/text"
	"ax/tools"
)

const (
	mostMatches    = 1_000_000
	mostMatchBytes = 16 << 20 // a search cannot be stopped midway
)

type regexArgs struct {
	Pattern    string  `json:"pattern" doc:"RE2"`
	Text       string  `json:"text,omitempty"`
	Path       string  `json:"path,omitempty" path:"read"`
	Replace    *string `json:"replace,omitempty" doc:"with $1 for a group"`
	Split      bool    `json:"split,omitempty"`
	IgnoreCase bool    `json:"ignore_case,omitempty"`
	Output     string  `json:"output,omitempty" path:"write" doc:"a file for the replaced text"`
}

type regexResult struct {
	Count   int         `json:"count" doc:"of matches"`
	Matches []value.Map `json:"matches,omitempty" doc:"match, line, and each group by its name or as group_1"`
	Parts   []string    `json:"parts,omitempty"`
	Text    *string     `json:"text,omitempty"`
	Path    string      `json:"path,omitempty"`
}

func match(ctx context.Context, call *tools.Call, args regexArgs) (*regexResult, error) {
	switch {
	case args.Path != "" && args.Text != "":
		return nil, invalid("give either path or text")
	case args.Replace != nil && args.Split, args.Replace == nil && args.Output != "":
		return nil, invalid("output goes only with replace, and replace not with split")
	}
	flags := "(?m)"
	if args.IgnoreCase {
		flags = "(?mi)"
	}
	re, err := text.Pattern(flags + args.Pattern)
	if err != nil {
		return nil, invalid("pattern: %v", err)
	}
	content, encoding := args.Text, text.Encoding{}
	if args.Path != "" {
		if content, encoding, err = readText(call, args.Path, ""); err != nil {
			return nil, err
		}
	}
	if len(content) > mostMatchBytes {
		return nil, failure.New(failure.Limit, "the text is larger than the limit of %d MB: use grep", mostMatchBytes>>20)
	}
	// $ knows only LF. A replacement must give back all else as it was.
	end := onlyLineEnd(content)
	if content = strings.ReplaceAll(content, end, "\n"); args.Replace == nil {
		content = norm.NFC.String(strings.ReplaceAll(content, "\r\n", "\n"))
	}
	found := re.FindAllStringSubmatchIndex(content, mostMatches+1)
	if len(found) > mostMatches {
		return nil, failure.New(failure.Limit, "there are more than the limit of %d matches", mostMatches)
	}
	result := &regexResult{Count: len(found)}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case args.Split:
		result.Parts = re.Split(content, -1)
		return result, nil
	case args.Replace == nil:
		result.Matches = listMatches(re, content, found)
		return result, nil
	}
	if content, err = replaceMatches(re, content, found, *args.Replace); err != nil {
		return nil, err
	}
	if end != "\n" {
		content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\n", end)
	}
	if args.Output == "" {
		result.Text = &content
		return result, nil
	}
	data, err := encoding.Encode(content)
	if err == nil {
		result.Path, err = call.Rel(args.Output), call.WriteFile(args.Output, writing(data))
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// onlyLineEnd is how every line ends, or else LF.
func onlyLineEnd(content string) string {
	switch feeds := strings.Count(content, "\n"); {
	case feeds == 0 && strings.Contains(content, "\r"):
		return "\r"
	case feeds > 0 && feeds == strings.Count(content, "\r\n"):
		return "\r\n"
	}
	return "\n"
}

func listMatches(re *regexp.Regexp, content string, found [][]int) []value.Map {
	names := []string{"match", "line"}
	for i, name := range re.SubexpNames()[1:] {
		if name == "" {
			name = "group_" + cellText(i+1)
		}
		names = append(names, name)
	}
	keys, matches := value.NewKeys(distinctNames(names)...), make([]value.Map, len(found))
	line, counted := 1, 0
	for i, at := range found {
		line, counted = line+strings.Count(content[counted:at[0]], "\n"), at[0]
		values := make([]any, len(names))
		values[0], values[1] = content[at[0]:at[1]], line
		for group := 1; group <= re.NumSubexp(); group++ {
			if at[2*group] >= 0 {
				values[group+1] = content[at[2*group]:at[2*group+1]]
			}
		}
		matches[i] = keys.Map(values...)
	}
	return matches
}

func replaceMatches(re *regexp.Regexp, content string, found [][]int, replacement string) (string, error) {
	template, err := text.Replacement(re, replacement)
	if err != nil {
		return "", invalid("replace: %v", err)
	}
	var replaced []byte
	done := 0
	for _, at := range found {
		if replaced, done = re.ExpandString(append(replaced, content[done:at[0]]...), template, content, at), at[1]; len(replaced) > mostTextBytes {
			return "", failure.New(failure.Limit, "the result is larger than the limit of %d MB", mostTextBytes>>20)
		}
	}
	return string(replaced) + content[done:], nil
}
