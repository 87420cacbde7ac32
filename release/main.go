// Command release builds the archives of a release, with their checksums.
//
//	go run ./release [-out FOLDER] [-targets linux/amd64,windows/amd64]
//
// It needs only Go and git, on any system. The version is the commit's tag, as git describes it.
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	out := flag.String("out", "dist", "the `folder` for the archives")
	targets := flag.String("targets", "windows/amd64,linux/amd64,linux/arm64,darwin/arm64,darwin/amd64", "the `systems` to build for")
	flag.Parse()
	if err := release(*out, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(out string, targets []string) error {
	manual, err := trackedFiles("README.md", "LICENSE", "docs", "examples")
	if err != nil {
		return err
	}
	version, err := output(exec.Command("git", "describe", "--tags", "--always", "--dirty"))
	if err != nil {
		return err
	}
	version = strings.TrimSpace(version)
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, target := range targets {
		system, processor, _ := strings.Cut(target, "/")
		programs, builds, err := build(version, system, processor)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		licences, err := licencesOf(builds)
		if err != nil {
			return err
		}
		folder := fmt.Sprintf("ax-%s-%s-%s", version, system, processor)
		pack, name := packTar, folder+".tar.gz"
		if system == "windows" {
			pack, name = packZip, folder+".zip"
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder, append(append(programs, licences), manual...)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		fmt.Printf("%s  %d MB\n", filepath.Join(out, name), archive.Len()>>20)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), checksums.Bytes(), 0o644)
}

// program is one executable of a release.
type program struct{ name, tags, linkerFlags string }

func programsFor(system string) []program {
	desktop := program{name: "ax-desktop", tags: "desktop,production"}
	switch system {
	case "windows":
		desktop.linkerFlags = "-H=windowsgui"
	case "darwin":
		desktop.tags += ",purego,private_mac_apis"
	default:
		desktop.tags += ",purego,gtk3"
	}
	return []program{{name: "ax"}, {name: "ax-temporal"}, desktop}
}

func build(version, system, processor string) (files []file, builds []*buildinfo.BuildInfo, err error) {
	folder, err := os.MkdirTemp("", "ax-release-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(folder)
	for _, p := range programsFor(system) {
		path := filepath.Join(folder, p.name)
		if system == "windows" {
			path += ".exe"
		}
		linkerFlags := "-s -w -X ax/ui/cli.release=" + version + " " + p.linkerFlags
		command := exec.Command("go", "build", "-trimpath", "-tags", p.tags, "-ldflags", linkerFlags, "-o", path, "./cmd/"+p.name)
		command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
		if _, err := output(command); err != nil {
			return nil, nil, err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		info, err := buildinfo.Read(bytes.NewReader(content))
		if err != nil {
			return nil, nil, err
		}
		files, builds = append(files, file{filepath.Base(path), 0o755, content}), append(builds, info)
	}
	return files, builds, nil
}

func trackedFiles(paths ...string) (files []file, err error) {
	names, err := output(exec.Command("git", append([]string{"ls-files", "-z", "--"}, paths...)...))
	if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("run this at the top of the checkout: %w", err)
		}
		files = append(files, file{name, 0o644, content})
	}
	return files, nil
}

func output(command *exec.Cmd) (string, error) {
	command.Stderr = os.Stderr
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return string(text), nil
}
