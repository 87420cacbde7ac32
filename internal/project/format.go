package project

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ax/internal/project/program"
	"ax/tools"
)

// TakesFiles reports whether the project's formatter can be given single files. The others format the whole project.
func (p *Project) TakesFiles() bool { return p.Kind == "go" || p.Kind == "node" || p.Kind == "python" }

// Unformatted lists the sources under a path that the formatter would change, as absolute paths.
func (p *Project) Unformatted(ctx context.Context, call *tools.Call, path string) (found []string, err error) {
	sources := []Source{{Path: call.Locate(path)}}
	if info, err := call.Stat(path); err != nil {
		return nil, err
	} else if !p.TakesFiles() {
		sources[0].Path = p.Dir
	} else if !info.IsDir() {
		return p.unformattedOf(ctx, call, []string{sources[0].Path})
	}
	if sources, _, err = Walk(ctx, call, sources[0].Path); err != nil {
		return nil, err
	}
	var own []string
	for _, source := range sources {
		folders := strings.Split(call.Rel(source.Path), "/")
		if p.Owns(source.Path) && source.Type().IsRegular() && !slices.Contains(folders, "vendor") && !slices.Contains(folders, "testdata") {
			own = append(own, source.Path)
		}
	}
	return p.unformattedOf(ctx, call, own)
}

func (p *Project) unformattedOf(ctx context.Context, call *tools.Call, paths []string) (found []string, err error) {
	for _, command := range p.over(FormatCheck, paths) {
		output, err := command.Run(ctx, call)
		if err != nil {
			return nil, err
		}
		// Each formatter words it in its own way, and all of them name the files.
		printed, before := "\n"+strings.ReplaceAll(output.Stdout, `\`, "/")+"\n", len(found)
		for _, path := range paths {
			rel, _ := filepath.Rel(p.Dir, path)
			if mentions(printed, filepath.ToSlash(rel), filepath.ToSlash(tools.Follow(p.Dir))) {
				found = append(found, path)
			}
		}
		if output.Status > 1 && p.Kind != "dotnet" || output.Status != 0 && len(found) == before {
			return nil, fmt.Errorf("%s failed: %s", filepath.Base(command.Args[0]), tail(output.Stdout, 8))
		}
	}
	return found, nil
}

func mentions(printed, rel, dir string) bool {
	if !strings.Contains(printed, rel) {
		return false
	}
	for _, start := range []string{"\n", " ", "\n./", " ./", dir + "/"} {
		if strings.Contains(printed, start+rel+"\n") || strings.Contains(printed, start+rel+"(") || strings.Contains(printed, start+rel+":") {
			return true
		}
	}
	return false
}

// Reformat formats the files that [Project.Unformatted] listed for a named path, once the guard and undo have seen each.
func (p *Project) Reformat(ctx context.Context, call *tools.Call, named string, paths []string) error {
	for _, path := range paths {
		if rel, err := filepath.Rel(call.Locate(named), path); err != nil || !filepath.IsLocal(rel) {
			return fmt.Errorf("this formatter works on the whole project, and would change %s too: give %q as path", call.Rel(path), call.Rel(p.Dir))
		}
		if err := call.Allow(path, tools.Writing); err != nil {
			return err
		} else if err := call.Changing(path); err != nil {
			return err
		}
	}
	for _, command := range p.over(Format, paths) {
		if output, err := command.Run(ctx, call); err != nil {
			return err
		} else if output.Status != 0 {
			return fmt.Errorf("%s failed: %s", filepath.Base(command.Args[0]), tail(output.Stdout, 8))
		}
	}
	return nil
}

// over spreads files over commands that are short enough for cmd.exe.
func (p *Project) over(task Task, paths []string) (commands []program.Command) {
	const longest = 6000
	base, _ := p.Command(task, "")
	length := longest
	for _, path := range paths {
		rel, _ := filepath.Rel(p.Dir, path)
		if length += len(rel) + 5; length > longest {
			commands, length = append(commands, base), len(rel)
		}
		if !p.TakesFiles() {
			break
		}
		last := &commands[len(commands)-1]
		last.Args = append(slices.Clip(last.Args), "./"+filepath.ToSlash(rel))
	}
	return commands
}
