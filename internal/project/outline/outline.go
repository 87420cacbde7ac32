// Package outline finds the definitions in source text: by its parser for Go, and by the look of each line for the rest.
package outline

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Symbol is a definition.
type Symbol struct {
	Name string `json:"name"`
	Kind string `json:"kind" enum:"function,type,value"`
	Line int    `json:"line"`
	End  int    `json:"end" doc:"Its last line"`
	Text string `json:"text" doc:"Its first line, indented as in the file"`
}

// shape is the look of a definition. The first of its groups that matches is the name.
type shape struct {
	extensions, kind string
	pattern          *regexp.Regexp
}

var shapes = sync.OnceValue(func() (all []shape) {
	const (
		name      = `([\pL_$][\pL\pN_$]*)`
		script    = ".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte"
		classes   = ".java .cs .c .h .cc .cpp .cxx .hpp .dart"
		keyworded = ".kt .kts .scala .swift .php .groovy"
		modifiers = `^\s*(?:(?:@\w+|export|default|declare|public|private|protected|internal|static|final|abstract|sealed|partial|readonly|open|override|` +
			`data|inline|suspend|async|unsafe|const|typedef|extern(?: "\w+")?|pub(?:\([\w :]+\))?)\s+)*`
	)
	for _, s := range [][3]string{
		{".py .pyi .pyw .rb", "function", `^\s*(?:async\s+)?def\s+(?:self\.)?` + name},
		{".py .pyi .pyw .rb", "type", `^\s*(?:class|module)\s+` + name},
		{".py .pyi .pyw .rb", "value", `^` + name + `\s*(?::[^=]+)?=[^=]`},
		{".rs", "function", modifiers + `(?:fn|macro_rules!)\s+` + name},
		{".rs", "type", modifiers + `(?:struct|enum|trait|union|type|mod)\s+` + name + `|^\s*impl(?:<.*?>)?\s+(?:.*\sfor\s+)?` + name},
		{".rs", "value", modifiers + `(?:const|static(?: mut)?)\s+` + name + `\s*:`},
		{script + " " + classes + " " + keyworded, "type", modifiers + `(?:(?:enum class|record struct|class|@?interface|enum|record|struct|object|trait|protocol|namespace)\s+` + name + `\s*(?:$|[^=;*\s\w]|extends|implements|final|where)|type\s+` + name + `.*=)`},
		{script + " " + keyworded, "function", modifiers + `(?:function\s*\*?|fun(?:\s*<.*?>)?|func|def)\s+(?:\w+\.)?` + name},
		{script, "function", modifiers + `(?:(?:const|let|var)\s+|(?:module\.)?exports\.)` + name + `\s*(?::[^=]+)?=\s*(?:async\s*)?(?:function|(?:<.*>)?\(.*\).*=>|\w+\s*=>)`},
		{script, "function", `^\s+` + modifiers[1:] + `(?:[gs]et\s+|[*#])?` + name + `(?:<.*>)?\([^()'"` + "`" + `]*\)\s*(?::.*)?\{`},
		{script, "value", `^(?:export\s+)?(?:const|let|var)\s+` + name},
		{classes, "function", `^\s*(?:[\w<>\[\],.?:@]+[\s*&]+)+(?:\w+::)*` + name + `(?:<.*>)?\s*\((?:[^;]*$|.*\)[^;=]*(?:\{|=>))`},
		{classes, "value", `^#define\s+` + name + `|^\s*(?:public|private|protected|internal|static)\s[^(={]*\s` + name + `\s*(?:=|;|\{ *get)`},
		{".sh .bash", "function", `^\s*(?:function\s+([\w-]+)|([\w-]+)\s*\(\))`},
		{".ps1 .psm1", "function", `(?i)^\s*(?:function|filter)\s+([\w:-]+)`},
		{".sql", "type", `(?i)^\s*create\s+(?:or\s+replace\s+)?(?:table|view|function|procedure)\s+(?:if\s+not\s+exists\s+)?([\pL\w.]+)`},
	} {
		all = append(all, shape{" " + s[0] + " ", s[1], regexp.MustCompile(s[2])})
	}
	return all
})

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Knows reports whether a file's language is one that has an outline.
func Knows(path string) bool {
	own := " " + extension(path) + " "
	return own == " .go " || slices.ContainsFunc(shapes(), func(s shape) bool { return strings.Contains(s.extensions, own) })
}

// MayDefine is false for a line that surely starts no definition.
func MayDefine(path, line string) bool {
	if extension(path) != ".go" {
		_, found := define(" "+extension(path)+" ", line)
		return found
	}
	first, _, _ := strings.Cut(line, " ")
	inGroup := len(line) > 1 && line[0] == '\t' && token.IsIdentifier(strings.TrimSuffix(first[1:], ",")) && !strings.Contains(line, ":=")
	return inGroup || first == "func" || first == "type" || first == "var" || first == "const"
}

func define(extension, line string) (Symbol, bool) {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	if len(line) > 500 || first == "" || isStatement(first) {
		return Symbol{}, false
	}
	for _, s := range shapes() {
		if !strings.Contains(s.extensions, extension) {
			continue
		}
		if match := s.pattern.FindStringSubmatch(line); match != nil && !isStatement(cmp.Or(match[1:]...)) || match != nil && extension == " .rs " {
			return Symbol{Name: cmp.Or(match[1:]...), Kind: s.kind, Text: strings.TrimRight(line, " {\r")}, true
		}
	}
	return Symbol{}, false
}

func isStatement(word string) bool {
	return strings.Contains(" if else for foreach while switch catch return new throw await yield case using lock do function // * /* # ", " "+word+" ")
}

// Of lists a file's definitions in order.
func Of(path, content string) (symbols []Symbol) {
	if !strings.Contains(content, "\n") {
		content = strings.ReplaceAll(content, "\r", "\n")
	}
	lines := strings.Split(content, "\n")
	if extension(path) == ".go" {
		return ofGo(content, lines)
	}
	own, quoted := " "+extension(path)+" ", false
	for i, line := range lines {
		if symbol, found := define(own, line); found && !quoted {
			symbol.Line, symbol.End = i+1, endOf(lines, i)+1
			symbols = append(symbols, symbol)
		}
		if strings.Count(line, `"""`)%2 == 1 {
			quoted = !quoted
		}
	}
	return symbols
}

// endOf goes by indentation, which code in every language follows.
func endOf(lines []string, start int) (end int) {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	end = start
	for i := start + 1; i < len(lines); i++ {
		switch text := strings.TrimSpace(lines[i]); {
		case text == "":
		case depth(lines[i]) > depth(lines[start]), depth(lines[i]) == depth(lines[start]) && (text == "{" || text == "where" || text[0] == ')'):
			end = i
		case depth(lines[i]) == depth(lines[start]) && (text[0] == '}' || text[0] == ']' || text == "end"):
			return i
		default:
			return end
		}
	}
	return end
}

func ofGo(content string, lines []string) (symbols []Symbol) {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", content, parser.SkipObjectResolution) // a broken file has the part that parses
	add := func(name *ast.Ident, kind string, node ast.Node) {
		line := files.PositionFor(name.Pos(), false).Line
		if name.Name != "_" && line > 0 {
			symbols = append(symbols, Symbol{name.Name, kind, line, max(line, files.PositionFor(node.End(), false).Line), strings.TrimRight(lines[line-1], " {\r")})
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node.Name, "function", node)
		case *ast.TypeSpec:
			add(node.Name, "type", node)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				add(name, "value", node)
			}
		default:
			return true
		}
		return false
	})
	return symbols
}
