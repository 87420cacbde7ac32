package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// use is how one program in a command takes code.
type use struct {
	program   string
	code      []*syntax.Word
	runsInput bool
}

// uses looks at the command's program and, behind one that starts others, at every word.
func (f *codeFinder) uses(call *syntax.CallExpr) (uses []use) {
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = f.spelling(word)
	}
	viaXargs := false
	for i, arg := range args {
		name := programName(arg)
		if program, ok := interpreterNamed(name); ok {
			found := program.read(args[i+1:], call.Args[i+1:])
			found.program = name
			if viaXargs {
				found.runsInput = false // xargs keeps the input to itself
			}
			uses = append(uses, found)
		}
		viaXargs = viaXargs || name == "xargs"
		if i == 0 && !startsOthers(name) {
			break
		}
	}
	return uses
}

// programName reduces C:\Python\Python3.12.exe to python.
func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	if name == "." {
		return "source"
	}
	return strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789.")
}

func startsOthers(name string) bool {
	return slices.Contains(strings.Fields(`builtin busybox chroot command conda doas docker env exec find flock ionice kubectl
		nice nohup npx podman poetry setsid stdbuf sudo time timeout uv wsl xargs`), name)
}

// interpreter describes the command line of a program that runs code.
type interpreter struct {
	code    string // the options whose value is code
	valued  string // the other options that take a value
	file    string // the options that name the program, so that operands are data
	operand operandRole
	windows bool // options are whole words in any case, and all that follows a code option is code
}

type operandRole uint8

const (
	scriptFile   operandRole = iota // the first is a file, and the rest are its arguments
	codeIfOption                    // as scriptFile, but it is code after -c
	firstIsCode                     // unless an option gave the program
	allAreCode
	hostThenCode
	notCode
)

func interpreterNamed(name string) (interpreter, bool) {
	switch name {
	case "eval", "trap", "alias", "unset", "let", "watch":
		return interpreter{operand: allAreCode}, true
	case "source":
		return interpreter{}, true
	case "sh", "bash", "dash", "ash", "zsh", "ksh", "mksh", "csh", "tcsh", "fish":
		return interpreter{valued: "-o -O --rcfile --init-file", code: "--command", operand: codeIfOption}, true
	case "su", "runuser", "flock", "script", "npx":
		return interpreter{code: "-c --command --call", operand: notCode}, true
	case "env":
		return interpreter{code: "-S --split-string", operand: notCode}, true
	case "ssh":
		return interpreter{valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w", operand: hostThenCode}, true
	case "python", "pythonw", "py", "pypy":
		return interpreter{code: "-c", valued: "-W -X", file: "-m"}, true
	case "node", "nodejs", "bun":
		return interpreter{code: "-e -p --eval --print", valued: "-r --require --import --input-type"}, true
	case "deno":
		return interpreter{code: "eval"}, true
	case "perl", "ruby":
		return interpreter{code: "-e -E", valued: "-I -M -r"}, true
	case "php":
		return interpreter{code: "-r -R -B -E", valued: "-d -c", file: "-f"}, true
	case "lua", "luajit", "rscript", "osascript", "julia", "groovy":
		return interpreter{code: "-e --eval", valued: "-l"}, true
	case "awk", "gawk", "mawk", "nawk":
		return interpreter{code: "-e --source", valued: "-v -F", file: "-f --file", operand: firstIsCode}, true
	case "sed", "gsed":
		return interpreter{code: "-e --expression", file: "-f --file", operand: firstIsCode}, true
	case "cmd":
		return interpreter{code: "/c /k /r //c", windows: true, operand: allAreCode}, true
	case "powershell", "pwsh":
		return interpreter{
			code: "-command -encodedcommand -ec", file: "-file", windows: true, operand: allAreCode,
			valued: "-executionpolicy -ep -windowstyle -inputformat -outputformat -workingdirectory -wd -version",
		}, true
	}
	return interpreter{}, false
}

// hasOption reports whether arg is a run of short options with letter among them.
func hasOption(arg, letter string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, letter)
}

// match finds the first of options in arg, and says whether its value is joined to it.
func (in interpreter) match(options, arg string) (found, joined bool) {
	for option := range strings.FieldsSeq(options) {
		switch {
		case in.windows:
			arg := strings.ToLower(arg)
			if len(arg) > 1 && strings.HasPrefix(option, arg) && (arg != "-e" || options == in.code) {
				return true, false
			}
		case arg == option:
			return true, false
		case len(option) > 2:
			if strings.HasPrefix(arg, option+"=") {
				return true, true
			}
		case hasOption(arg, option[1:]):
			letters, value, _ := strings.Cut(arg[1:], option[1:])
			if !strings.ContainsFunc(letters, func(r rune) bool { return r > 'z' || strings.Contains(in.valued, "-"+string(r)) }) {
				return true, value != "" && !strings.Contains(in.code+" ", "-"+value+" ")
			}
		}
	}
	return false, false
}

// read sorts a program's arguments, given both as spelled and as words.
func (in interpreter) read(args []string, words []*syntax.Word) (u use) {
	hasProgram, dashC, options := false, false, true
	var operands []int
scan:
	for i := 0; i < len(args); i++ {
		arg := args[i]
		isCode, codeJoined := in.match(in.code, arg)
		isFile, fileJoined := in.match(in.file, arg)
		isValued, valueJoined := in.match(in.valued, arg)
		switch {
		case options && arg == "--":
			options = false
		case options && isCode && in.windows:
			u.code, u.runsInput = words[i:], slices.Equal(args[i+1:], []string{"-"})
			return u
		case options && isCode:
			if !codeJoined && i+1 < len(args) {
				i++
			}
			hasProgram, u.code = true, append(u.code, words[i])
		case options && isFile:
			if in.operand != firstIsCode {
				u.runsInput = i+1 < len(args) && isInput(args[i+1])
				return u
			}
			hasProgram = true
			if !fileJoined {
				i++
			}
		case options && isValued:
			if !valueJoined {
				i++
			}
		case options && len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') && (in.operand != allAreCode || in.windows):
			dashC = dashC || hasOption(arg, "c")
			u.runsInput = u.runsInput || in.operand == codeIfOption && hasOption(arg, "s")
		default:
			operands = append(operands, i)
			if in.operand != firstIsCode && in.operand != notCode && in.operand != hostThenCode {
				break scan
			}
			options = options && (in.operand != hostThenCode || len(operands) < 2)
		}
	}
	if hasProgram || in.operand == notCode {
		return u
	}
	if in.operand == hostThenCode && len(operands) > 0 {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		u.runsInput = in.operand != firstIsCode && (in.operand != allAreCode || in.windows)
		return u
	}
	first := operands[0]
	switch {
	case in.operand == allAreCode, in.operand == hostThenCode:
		u.code = words[first:]
		if remote, ok := interpreterNamed(programName(args[first])); ok && in.operand == hostThenCode {
			u.runsInput = remote.read(args[first+1:], words[first+1:]).runsInput
		}
	case in.operand == firstIsCode, in.operand == codeIfOption && dashC, isProcess(words[first]):
		u.code = words[first : first+1]
	default:
		u.runsInput = u.runsInput || isInput(args[first])
	}
	return u
}

func isInput(path string) bool { return path == "-" || path == "/dev/stdin" || path == "/dev/fd/0" }
