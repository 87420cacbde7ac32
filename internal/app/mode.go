package app

import (
	"cmp"

	"ax/internal/config"
	"ax/internal/model"
	"ax/internal/network"
)

// Internal reports whether the session is in internal mode, in which nothing may leave the company's network.
func (s *Session) Internal() bool {
	return cmp.Or(s.admin.Mode, s.options.Mode, s.config.Mode) != "external"
}

// applyMode puts the session under the administrator's policy, and gives it the connections that its mode allows.
func (s *Session) applyMode() (err error) {
	if s.admin, err = s.app.Admin(); err != nil {
		return err
	}
	s.Admin = s.admin.Rules()
	policy, err := s.networkPolicy()
	if err != nil {
		return err
	}
	s.network = network.New(s.app.System, policy, network.ForTools)
	settings := model.Settings{Model: s.config.Model, Providers: s.config.Providers, AllowCloud: policy.External, ModePinned: policy.ModePinned}
	s.models = model.New(settings, network.New(s.app.System, policy, network.ForModels).Client())
	return nil
}

func (s *Session) networkPolicy() (policy network.Policy, err error) {
	policy = network.Policy{External: !s.Internal(), ModePinned: s.admin.Mode != ""}
	var hosts []string
	hosts, policy.HostsFile = s.allowHosts()
	policy.Hosts, err = network.ParseHosts(hosts)
	return policy, Invalid(err)
}

// allowHosts returns the list in force, and where it is kept.
func (s *Session) allowHosts() (hosts []string, file string) {
	if s.admin.AllowHosts != nil {
		return s.admin.AllowHosts, "the administrator's " + s.admin.Files[0]
	}
	return s.config.AllowHosts, config.Path(s.app.Home)
}
