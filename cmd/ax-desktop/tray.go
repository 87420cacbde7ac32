//go:build desktop

package main

import (
	"errors"
	"html"
	"runtime"
	"strings"
	"time"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/services/notifications"

	"ax/ui/tray"
)

func (s *system) makeTray(clicked func()) {
	s.tray = s.gui.SystemTray.New()
	s.setIcon(tray.Resting)
	s.tray.SetMenu(application.NewMenu())
	if runtime.GOOS != "darwin" { // there a click opens the menu, and a label would stand beside the icon
		s.tray.SetLabel("ax")
		s.tray.OnClick(func() { go clicked() })
	}
}

func (s *system) setIcon(badge tray.Badge) {
	if runtime.GOOS == "darwin" {
		s.tray.SetTemplateIcon(tray.Icon(64, badge, true))
	} else {
		s.tray.SetIcon(tray.Icon(64, badge, false))
	}
}

func (s *system) SetTray(menu tray.Menu) {
	before := s.menu
	s.menu = application.NewMenu()
	addItems(s.menu, menu.Items)
	s.tray.SetMenu(s.menu)
	s.tray.SetTooltip(menu.Tooltip)
	s.setIcon(menu.Badge)
	if before != nil { // not at once: it may be open, and would be emptied under the pointer
		time.AfterFunc(time.Minute, func() { application.InvokeAsync(before.Destroy) })
	}
}

func addItems(menu *application.Menu, items []tray.Item) {
	for _, item := range items {
		label := item.Label
		// Each system has a sign that would underline the next letter.
		if sign := map[string]string{"linux": "_", "windows": "&"}[runtime.GOOS]; sign != "" {
			label = strings.ReplaceAll(label, sign, sign+sign)
		}
		var added *application.MenuItem
		switch {
		case item.Label == "":
			menu.AddSeparator()
			continue
		case len(item.Items) > 0:
			addItems(menu.AddSubmenu(label), item.Items)
			continue
		case item.Checkable:
			added = menu.AddCheckbox(label, item.Checked)
		default:
			added = menu.Add(label)
		}
		if added.SetEnabled(item.Do != nil); item.Do != nil {
			added.OnClick(func(*application.Context) { item.Do() })
		}
	}
}

// startNotifications does not make the service one of the application's, which would not start if the service cannot.
func (s *system) startNotifications(clicked func(id string)) {
	notifier := notifications.New()
	if application.InvokeSyncWithError(func() error { return notifier.ServiceStartup(s.gui.Context(), application.ServiceOptions{}) }) != nil {
		return
	}
	notifier.OnNotificationResponse(func(result notifications.NotificationResult) {
		if result.Error == nil && result.Response.ActionIdentifier == notifications.DefaultActionIdentifier {
			go clicked(result.Response.ID)
		}
	})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.notifier = notifier
}

func (s *system) Notify(id, title, text string) error {
	s.mutex.Lock()
	notifier := s.notifier
	s.mutex.Unlock()
	if notifier == nil {
		return errors.New("there is no service for notifications")
	}
	if allowed, err := notifier.RequestNotificationAuthorization(); !allowed {
		return err
	}
	if runtime.GOOS == "linux" { // the desktop reads markup there
		text = html.EscapeString(text)
	}
	return notifier.SendNotification(notifications.NotificationOptions{ID: id, Title: title, Body: text})
}
