package app

import (
	"context"
	"fmt"
	"os"

	"ax/internal/config"
	"ax/internal/model"
	"ax/internal/store"
)

// Diagnose checks the home, the configuration, the user's playbooks and the models.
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
	session, err := a.Open(workspace, Options{})
	if note("configuration", path, err); err != nil {
		return found
	}
	for _, book := range a.List(workspace) {
		if book.Path != "" {
			note(fmt.Sprint("playbook ", book.Name), book.Path, session.Load(book.Name))
		}
	}
	return append(found, session.models.Diagnose(ctx)...)
}
