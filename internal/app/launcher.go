package app

import (
	"ax/internal/launcher/clips"
	"ax/internal/launcher/index"
	"ax/tools"
	"ax/tools/launcher"
)

// Reach gives the mode in force, and the connections that it allows, for what the user does outside any run.
func (a *App) Reach() (internal bool, network tools.Dialer, err error) {
	s := &Session{app: a}
	if s.config, err = a.Config(); err == nil {
		err = s.applyMode()
	}
	return s.Internal(), s.network, err
}

// Clips unlocks the clipboard's history. It may wait for the system's keyring.
func (a *App) Clips() (*clips.History, error) {
	db, err := a.Store()
	if err != nil {
		return nil, err
	}
	return clips.Open(db, a.Secrets(), func() (clips.Bounds, error) {
		settings, err := a.Config()
		kept := settings.Launcher.WithDefaults().Clipboard
		return clips.Bounds{Items: kept.Items, Days: kept.Days}, err
	})
}

func (s *Session) launcherTools() []*tools.Tool {
	return launcher.Tools(launcher.Session{Home: s.app.Home, Store: s.app.Store, Clips: s.app.Clips, Scope: func() index.Scope {
		settings := s.config.Launcher.WithDefaults()
		return index.Scope{Folders: settings.Folders, Exclude: settings.Exclude}
	}})
}
