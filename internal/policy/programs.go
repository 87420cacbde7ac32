package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"

	"ax/tools"
)

const runsOthers = "runs other commands"

func (a *analysis) add(env []string, words []word, doubt string, hides bool) {
	c := command{env: slices.Concat(a.inherited, env), words: words, doubt: doubt, hides: hides}
	if doubt == "" && strings.Contains(strings.Join(c.withRiskyEnv()[:len(c.withRiskyEnv())-len(words)+1], ""), unknown) {
		c.doubt = notKnown
	}
	a.commands = append(a.commands, c)
}

// opaque notes a command whose words are code or other commands, in a way that we do not follow.
func (a *analysis) opaque(env []string, words []word, doubt string) {
	a.add(env, words, doubt, true)
	a.commands[len(a.commands)-1].loose = true
	a.operands(words[1:], mention{access: tools.Reading})
	for _, text := range looseWords(texts(words)[1:]) {
		a.mention(word{text: text}, mention{access: tools.Reading, role: operand})
	}
}

// run notes a simple command, and what it would run in its turn.
func (a *analysis) run(env []string, words []word) {
	name, args := programName(words[0].text), words[1:]
	isBare := name == words[0].text // ./env could be anything
	if !words[0].known || len(words[0].matches) > 0 {
		a.opaque(env, words, notKnown)
		return
	}
	if inner, more, ok := unwrap(name, args); ok && a.nesting < mostNesting {
		if !isBare {
			a.add(env, words, runsOthers, false)
		}
		a.nesting++
		a.run(slices.Concat(env, more), inner)
		a.nesting--
		return
	}
	switch name {
	case "sh", "bash", "dash", "ash", "ksh", "zsh":
		a.shell(env, words, isBare && slices.Contains([]string{"sh", "bash", "dash"}, name))
	case "eval":
		if a.nested(env, strings.Join(texts(args), " ")); !isBare || !allKnown(args) || hasGlob(args) {
			a.opaque(env, words, notKnown)
		}
	case "powershell", "pwsh", "cmd", "wsl", "fish", "csh", "tcsh", "nu":
		a.opaque(env, words, "is not POSIX shell, so what it does cannot be read")
	case "env", "command", "builtin", "exec", "nohup", "time", "nice", "timeout":
		if len(args) == 0 || name == "command" && strings.EqualFold(args[0].text, "-v") {
			a.add(env, words, "", false)
		} else {
			a.opaque(env, words, runsOthers)
		}
	case "sudo", "doas", "su", "runas", "xargs", "parallel", "watch", "setsid", "stdbuf", "ionice", "taskset", "flock", "chroot",
		"unshare", "nsenter", "strace", "busybox", "script", "ssh", "start", "at", "source", ".", "trap", "alias":
		a.opaque(env, words, runsOthers)
	case "echo", "printf":
		// Whatever these are given, they only print it; but printf -v assigns.
		if a.add(env, words, "", false); !allKnown(args) && (!isBare || name == "printf" && (!args[0].known || args[0].text == "-v")) {
			a.add(env, words, notKnown, true)
		}
	default:
		a.program(env, name, words)
	}
}

func (a *analysis) program(env []string, name string, words []word) {
	args := words[1:]
	switch {
	case name == "find" && hasAny(args, "-exec", "-execdir", "-ok", "-okdir"):
		a.opaque(env, words, runsOthers)
	case name == "find" && hasAny(args, "-delete", "-fprint", "-fprint0", "-fprintf", "-fls"):
		a.add(env, words, "changes whatever files it finds", true)
	case !allKnown(args):
		a.add(env, words, notKnown, true)
		// The guard sees neither the interpreter's own commands nor those of another shell.
		a.commands[len(a.commands)-1].expands = a.nesting == 0 && name != "" && (!interp.IsBuiltin(name) || name == "test" || name == "[")
	case slices.ContainsFunc(args, func(w word) bool { return slices.ContainsFunc(w.matches, isOption) }):
		a.add(env, words, "has a pattern that matches a file named like an option", true)
	default:
		a.add(env, words, "", false)
	}
	a.touches(name, args)
	if name == "cd" || name == "pushd" {
		a.enter(args)
	}
}

// unwrap finds the command that a wrapper runs unchanged, if the wrapper is written in its plain form.
func unwrap(name string, args []word) (inner []word, env []string, ok bool) {
	skip := 0
	switch name {
	case "command", "builtin", "exec", "nohup", "time":
	case "nice":
		if len(args) > 0 && args[0].text == "-n" {
			skip = 2
		}
	case "timeout":
		if skip = 1; len(args) > 0 && isOption(args[0].text) {
			return nil, nil, false
		}
	case "env":
		for skip < len(args) && strings.Contains(args[skip].text, "=") && !isOption(args[skip].text) {
			env, skip = append(env, args[skip].text), skip+1
		}
	default:
		return nil, nil, false
	}
	if skip >= len(args) || !allKnown(args[:skip]) || hasGlob(args[:skip]) || isOption(args[skip].text) {
		return nil, nil, false
	}
	return args[skip:], env, true
}

func (a *analysis) shell(env []string, words []word, isPOSIX bool) {
	args := words[1:]
	switch {
	case len(args) == 2 && args[0].text == "-c" && allKnown(args) && !hasGlob(args) && isPOSIX:
		a.nested(env, args[1].text)
	case len(args) > 0 && !isOption(args[0].text) && !strings.HasPrefix(args[0].text, "+") && !strings.HasPrefix(args[0].text, "/dev/"):
		a.program(env, "", words) // a script in a file is a program like any other
	default:
		a.opaque(env, words, runsOthers)
	}
}

func (a *analysis) enter(args []word) {
	args = slices.DeleteFunc(slices.Clone(args), func(w word) bool { return isOption(w.text) })
	if len(args) == 0 {
		home, _ := os.UserHomeDir()
		args = []word{{text: home}}
		a.operands(args, mention{access: tools.Reading})
	}
	for _, dir := range slices.Clone(a.dirs) {
		for _, target := range append([]string{args[0].text}, args[0].matches...) {
			if len(a.dirs) == mostDirs {
				a.add(nil, []word{{text: "cd"}}, tooLarge, true)
				return
			}
			if a.refuseText(target, false) == nil {
				a.dirs = include(a.dirs, filepath.Clean(join(dir, target)))
			}
		}
	}
}

// touches notes the files in a program's arguments. What we do not know to write is taken to read them.
func (a *analysis) touches(name string, args []word) {
	read, write := mention{access: tools.Reading}, mention{access: tools.Writing}
	recursive := hasLetter(args, "rR") || hasAny(args, "--recursive")
	names := slices.DeleteFunc(slices.Clone(args), func(w word) bool { return isOption(w.text) })
	switch name {
	case "rm", "rmdir", "unlink", "shred", "tee", "touch", "mkdir", "truncate", "chmod", "chown", "chgrp":
		write.whole, write.removed = recursive, name == "rm"
		a.operands(args, write)
	case "cp", "install", "rsync", "mv", "ln":
		read.whole, write.whole = true, true
		if name == "mv" || name == "ln" || len(names) < 2 || hasLetter(args, "t") || hasPrefix(args, "--target") {
			read.access = tools.Writing
		}
		if len(names) < 2 {
			a.operands(args, read)
			return
		}
		target := names[len(names)-1]
		a.operands(slices.DeleteFunc(slices.Clone(args), func(w word) bool { return w.text == target.text }), read)
		a.operands([]word{target}, mention{access: tools.Writing})
		for _, source := range names[:len(names)-1] {
			for _, text := range append([]string{source.text}, source.matches...) {
				write.needsFolder = true
				a.operands([]word{{text: target.text + "/" + filepath.Base(text)}}, write)
			}
		}
	case "sed", "perl":
		if hasLetter(args, "i") || hasPrefix(args, "--in-place") {
			read.access, read.ifExists = tools.Writing, true
		}
		a.operands(args, read)
	case "grep", "egrep", "fgrep", "rg", "ag", "tar", "zip", "7z", "diff":
		isSearch := name == "rg" || name == "ag" || recursive && strings.HasSuffix(name, "grep")
		read.whole = isSearch || !strings.HasSuffix(name, "grep")
		if isSearch && (len(names) < 2 || !a.exists(names[len(names)-1])) {
			args = append(slices.Clone(args), word{text: "."})
		}
		a.operands(args, read)
	default:
		a.operands(args, read)
	}
	for i, arg := range args {
		if target, ok := strings.CutPrefix(arg.text, "of="); ok && name == "dd" {
			a.operands([]word{{text: target}}, write)
		} else if target, ok := strings.CutPrefix(arg.text, "--output="); ok {
			a.operands([]word{{text: target}}, write)
		} else if i+1 < len(args) && (arg.text == "--output" || arg.text == "-o" && slices.Contains([]string{"sort", "curl", "go", "gcc", "cc"}, name)) {
			a.operands(args[i+1:i+2], write)
		}
	}
}

// operands notes each argument as a file, and the values of options such as --file=name, -fname and @name.
func (a *analysis) operands(args []word, as mention) {
	as.role = operand
	for _, arg := range args {
		if !isOption(arg.text) {
			a.mention(arg, as)
		}
		attached := as
		attached.ifExists = true
		if at := strings.IndexAny(arg.text, "=@"); at >= 0 {
			a.mention(word{text: strings.TrimPrefix(arg.text[at+1:], "@")}, attached)
		} else if isOption(arg.text) && len(arg.text) > 3 && arg.text[1] != '-' {
			a.mention(word{text: arg.text[2:]}, attached)
		}
	}
}

func isOption(text string) bool { return strings.HasPrefix(text, "-") }

func hasGlob(args []word) bool {
	return slices.ContainsFunc(args, func(w word) bool { return len(w.matches) > 0 })
}

func hasAny(args []word, options ...string) bool {
	return slices.ContainsFunc(args, func(w word) bool { return slices.Contains(options, w.text) })
}

func hasPrefix(args []word, prefix string) bool {
	return slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.text, prefix) })
}

// hasLetter reports whether one of the letters is among the short options.
func hasLetter(args []word, letters string) bool {
	return slices.ContainsFunc(args, func(w word) bool {
		return isOption(w.text) && !strings.HasPrefix(w.text, "--") && strings.ContainsAny(w.text, letters)
	})
}
