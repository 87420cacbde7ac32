package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/internal/launcher/finder"
	"ax/internal/launcher/index"
)

var fzf = &peer{name: "fzf", program: "fzf", install: "your package manager"}

// userFiles is the paths of a large home, and queries for some of them.
type userFiles struct {
	paths   []string // a folder's ends with a slash
	queries []string
}

// newUserFiles mixes checkouts, with the names of Go's own source, and an office's documents in Korean and English.
func newUserFiles(d *desk, count int) (u userFiles) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	d.check(err)
	var source []string
	d.check(fs.WalkDir(os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src")), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			path += "/"
		}
		if !strings.Contains("/"+path, "/.") {
			source = append(source, path)
		}
		return err
	}))
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[random.IntN(len(list))]
	}
	const teams = "영업 인사 재무 총무 개발 기획 마케팅 구매 품질 법무 Sales Finance Legal Design Support Research"
	const topics = "주간 월간 분기 예산 매출 채용 교육 출장 고객 계약 재고 보안 감사 신제품 워크숍 budget revenue hiring vendor audit roadmap launch pricing travel inventory"
	const forms = "보고서 회의록 견적서 제안서 계획 현황 정산 품의서 명단 분석 report minutes invoice proposal summary forecast checklist review"
	for seen := map[string]bool{}; len(u.paths) < count; {
		top := fmt.Sprintf("%s %s %d/", pick(teams), pick(topics), len(seen))
		seen[top], u.paths = true, append(u.paths, top)
		if len(seen)%2 == 0 {
			for _, path := range source {
				u.paths = append(u.paths, top+path)
			}
			continue
		}
		for until := len(u.paths) + len(source); len(u.paths) < until; {
			folder := fmt.Sprintf("%s%d %s %s %d/", top, 2015+random.IntN(12), pick(teams), pick(topics), len(u.paths)%1000)
			if u.paths = append(u.paths, folder); seen[folder] {
				continue
			}
			seen[folder] = true
			for i := range random.IntN(40) {
				u.paths = append(u.paths, folder+strings.Join([]string{pick(topics), pick(forms), fmt.Sprintf("%02d%02d", 1+random.IntN(12), i+1)}, pick("_ - ."))+
					pick(". . . _최종. _v2. _final. (1).")+pick("docx xlsx pptx hwp pdf png csv"))
			}
		}
	}
	u.paths = u.paths[:count]
	// A query is the start of a name, every other letter of it, or a word of its top folder and its start.
	for len(u.queries) < 30 {
		path := u.paths[random.IntN(count)]
		name := []rune(filepath.Base(path))
		if len(name) < 8 {
			continue
		}
		team, _, _ := strings.Cut(path, " ")
		u.queries = append(u.queries, strings.ToLower([]string{string(name[:8]), string([]rune{name[0], name[2], name[4], name[6]}), team + " " + string(name[:6])}[len(u.queries)%3]))
	}
	return u
}

// next gives each run another query.
func (u *userFiles) next() string {
	u.queries = append(u.queries[1:], u.queries[0])
	return u.queries[0]
}

// axLauncher times `ax tool launcher_search`. Its turn is a keystroke in the open launcher: the 95th percentile, over typing all the queries.
func axLauncher(count int) workload {
	return func(d *desk) job {
		u, scope := newUserFiles(d, count), index.Scope{Folders: []string{d.path("files")}}
		for _, path := range u.paths {
			if strings.HasSuffix(path, "/") {
				d.check(os.MkdirAll(d.path("files/"+path), 0o700))
			} else {
				d.check(os.WriteFile(d.path("files/"+path), nil, 0o600))
			}
		}
		d.write("home/config.yaml", fmt.Sprintf("launcher: {folders: [%q]}\n", scope.Folders[0]))
		var files *index.Index
		command := []string{d.ax, "tool", "launcher_search", "--json", ""}
		return job{
			command: command,
			before: func() (err error) {
				if command[len(command)-1] = "query=" + u.next(); files != nil {
					files.Close()
				}
				if files, err = index.Current(context.Background(), d.path("home"), scope); err == nil {
					if size, _ := files.Size(); size < count*99/100 {
						return fmt.Errorf("the index has %d paths of %d", size, count)
					}
				}
				return err
			},
			verify: func(stdout, _ string) error {
				var result struct{ Items []any }
				if err := json.Unmarshal([]byte(stdout), &result); err != nil || len(result.Items) == 0 {
					return fmt.Errorf("it found nothing: %s", stdout)
				}
				return nil
			},
			turn: func() time.Duration {
				f, _ := finder.New(nil, files)
				var times []time.Duration
				for _, query := range u.queries {
					for typed := range len([]rune(query)) {
						began := time.Now()
						f.Search(string([]rune(query)[:typed+1]), 9)
						times = append(times, time.Since(began))
					}
				}
				slices.Sort(times)
				return times[len(times)*95/100]
			},
		}
	}
}

func fzfFilter(count int) workload {
	return func(d *desk) job {
		u := newUserFiles(d, count)
		d.write("paths", strings.Join(u.paths, "\n"))
		command := []string{fzf.program, "--filter", ""}
		return job{
			command: command, stdin: "paths",
			before: func() error { command[2] = u.next(); return nil },
			verify: func(stdout, _ string) error {
				if stdout == "" {
					return errors.New("it found nothing")
				}
				return nil
			},
		}
	}
}
