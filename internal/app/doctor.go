package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"ax/internal/config"
	"ax/internal/model"
	"ax/internal/sandbox"
	"ax/internal/store"
)

// Diagnose checks the home, the configuration, the safeguards, the user's playbooks and the models.
func (a *App) Diagnose(ctx context.Context, workspace string) []model.Diagnosis {
	var found []model.Diagnosis
	note := func(subject, detail string, err error) {
		if err != nil {
			detail = err.Error()
		}
		found = append(found, model.Diagnosis{Subject: subject, Detail: detail, OK: err == nil})
	}
	_, err := a.Runs(store.RunFilter{Limit: 1})
	note("home", a.Home, err)

	path := config.Path(a.Home)
	if _, err := os.Stat(path); err != nil {
		path += " (not there, so the defaults hold)"
	}
	if _, err := a.Admin(); err != nil {
		note("administrator's policy", "", err)
		return found
	}
	a.noticed.Store(workspace, true) // the line on trust says it
	session, err := a.Open(workspace, Options{})
	if note("configuration", path, err); err != nil {
		return found
	}
	if files := session.admin.Files; files != nil {
		note("administrator's policy", strings.Join(files, ", "), nil)
	}
	note("mode", session.describeMode(), nil)
	note("sandbox", describeSandbox(), nil)
	note("trust", a.describeTrust(workspace), nil)
	for _, book := range a.List(workspace) {
		if book.Path != "" {
			note(fmt.Sprint("playbook ", book.Name), book.Path, session.Load(book.Name))
		}
	}
	session.diagnoseServers(ctx, note)
	return append(found, session.models.Diagnose(ctx)...)
}

func (s *Session) describeMode() string {
	pinned := ""
	if s.admin.Mode != "" {
		pinned = " (set by the administrator)"
	}
	if !s.Internal() {
		return "external" + pinned + ": any host may be reached"
	}
	hosts, _ := s.allowHosts()
	return "internal" + pinned + ": tools may reach " + cmp.Or(strings.Join(hosts, ", "), "no host")
}

func describeSandbox() string {
	if err := sandbox.Unavailable(); err != nil {
		return "none, so a program that a model starts has all your rights: " + err.Error()
	}
	return sandbox.Mechanism + " confines the programs that a model starts"
}

func (a *App) describeTrust(workspace string) string {
	own, err := a.trusted(workspace)
	switch {
	case err != nil:
		return err.Error()
	case own == nil:
		return "this workspace has no .ax/"
	}
	return ".ax/ is trusted"
}
