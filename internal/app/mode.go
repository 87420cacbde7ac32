package app

import (
	"cmp"
)

// Internal reports whether the session is in internal mode, in which nothing may leave the company's network.
func (s *Session) Internal() bool {
	return cmp.Or(s.admin.Mode, s.options.Mode, s.config.Mode) != "external"
}

// applyAdmin puts the session under the administrator's policy.
func (s *Session) applyAdmin() (err error) {
	s.admin, err = s.app.Admin()
	s.Admin = s.admin.Rules()
	return err
}
