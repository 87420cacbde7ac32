package syntax

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ax/internal/project/program"
	"ax/tools"
)

// Unchecked is the error of a file that could not be checked.
type Unchecked struct {
	Reason  string
	Checker bool // there is one, and it could not be used
}

func (u *Unchecked) Error() string { return "not checked: " + u.Reason }

// checker is a language's own parser, which reads the text from its input.
type checker struct {
	language string
	programs []string   // the first that works is used
	attempts [][]string // its arguments; the text is valid if any attempt takes it
	fault    string     // matches its complaint, with the groups line and message
}

const (
	pythonCheck = `import sys, warnings
warnings.simplefilter("ignore")
try: compile(sys.stdin.buffer.read().decode("utf-8"), "file", "exec", dont_inherit=True)
except SyntaxError as e: sys.exit("fault %d: %s" % (e.lineno or 1, ascii(e.msg)[1:-1]))`
	powerShellCheck = `[Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); $e = $null; ` +
		`[void][Management.Automation.Language.Parser]::ParseInput([Console]::In.ReadToEnd(), [ref]$null, [ref]$e); ` +
		`$e = @($e | Where-Object { $_.ErrorId -notmatch 'TypeNotFound|ModuleNotFound' }); ` +
		`if ($e) { 'fault {0}: {1}' -f $e[0].Extent.StartLineNumber, $e[0].Message; exit 1 }`
	plainFault = `fault (?P<line>\d+): (?P<message>.*)`
	nodeFault  = `(?s)\[stdin\]:(?P<line>\d+).*?SyntaxError[^:]*: (?P<message>[^\n]*)`
)

// checkerFor leaves out Perl, whose check runs code, and C, whose check needs the build's flags.
func checkerFor(extension string) *checker {
	module, script := []string{"--check", "--input-type=module"}, []string{"--check", "--input-type=commonjs"}
	switch extension {
	case ".py", ".pyw", ".pyi":
		return &checker{"Python", []string{"python3", "python", "py"}, [][]string{{"-I", "-S", "-c", pythonCheck}}, plainFault}
	case ".js":
		return &checker{"JavaScript", []string{"node"}, [][]string{module, script}, nodeFault}
	case ".mjs":
		return &checker{"JavaScript", []string{"node"}, [][]string{module}, nodeFault}
	case ".cjs":
		return &checker{"JavaScript", []string{"node"}, [][]string{script}, nodeFault}
	case ".rs":
		return &checker{"Rust", []string{"rustfmt"}, [][]string{{"--edition", "2021"}, {"--edition", "2015"}}, `(?m)^error[^:]*: (?P<message>.*)\n\s*--> <stdin>:(?P<line>\d+)`}
	case ".rb":
		return &checker{"Ruby", []string{"ruby"}, [][]string{{"--disable-gems", "-c"}}, `-:(?P<line>\d+): (?P<message>.*)`}
	case ".php":
		return &checker{"PHP", []string{"php"}, [][]string{{"-n", "-l"}}, `error: +(?P<message>.*) in .* on line (?P<line>\d+)`}
	case ".ps1", ".psm1", ".psd1":
		return &checker{"PowerShell", []string{"pwsh", "powershell"}, [][]string{{"-NoProfile", "-NonInteractive", "-Command", powerShellCheck}}, plainFault}
	}
	return nil
}

// Check returns nil for valid text, an [*Unchecked], or the syntax error. name has forward slashes.
func Check(ctx context.Context, call *tools.Call, name, content string) error {
	if parse := Parser(name); parse != nil {
		return parse(content)
	}
	extension := strings.ToLower(path.Ext(name))
	c := checkerFor(extension)
	if c == nil {
		return &Unchecked{Reason: "ax has no checker for " + cmp.Or(extension, "such") + " files"}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("its checker took more than 30 seconds"))
	defer cancel()
	reason := c.programs[0] + " " + program.ErrMissing.Error()
	for _, name := range c.programs {
		fault, err := c.run(ctx, call, name, content)
		switch {
		case err == nil && fault == nil:
			return nil
		case err == nil:
			return fault
		case !errors.Is(err, program.ErrMissing): // Windows has a python3 that only points to its store
			reason = err.Error()
		}
	}
	return &Unchecked{reason, true}
}

// run returns the complaint of the attempt that read furthest.
func (c *checker) run(ctx context.Context, call *tools.Call, name, content string) (fault *Error, err error) {
	// In the project's folder, a file such as rust-toolchain.toml could choose the program.
	root := filepath.VolumeName(os.TempDir()) + string(filepath.Separator)
	for _, args := range c.attempts {
		command := program.Command{Args: append([]string{name}, args...), Dir: root, Env: []string{"NODE_OPTIONS=", "RUBYOPT="}, Stdin: content + "\n", Reads: true}
		output, err := command.Run(ctx, call)
		if err != nil || output.Status == 0 {
			return nil, err
		}
		said, pattern := output.Stderr+"\n"+output.Stdout, regexp.MustCompile(c.fault)
		found := pattern.FindStringSubmatch(said)
		if found == nil {
			first, _, _ := strings.Cut(strings.TrimSpace(said), "\n")
			return nil, fmt.Errorf("%s failed: %s", name, first)
		}
		line, _ := strconv.Atoi(found[pattern.SubexpIndex("line")])
		if line = min(line, strings.Count(strings.TrimRight(content, "\n"), "\n")+1); fault == nil || line > fault.Line {
			fault = &Error{line, "not valid " + c.language + ": " + found[pattern.SubexpIndex("message")]}
		}
	}
	if strings.HasSuffix(fault.Message, "token '<'") {
		return nil, errors.New("node cannot read JSX")
	}
	return fault, nil
}
