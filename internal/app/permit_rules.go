package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ax/dsl"
	"ax/internal/config"
	"ax/internal/policy"
	"ax/internal/sandbox"
	"ax/internal/suggest"
	"ax/tools"
)

// permits holds a session's policy, which is replaced and never changed.
type permits struct {
	confine  sync.Once
	confined *tools.Confinement

	current atomic.Pointer[policy.Policy]
	editing sync.Mutex // guards the rest too
	files   []string   // that the rules come from
	parsed  []string   // what they held when they were last parsed
}

func (s *Session) policy() *policy.Policy {
	if p := s.permits.current.Load(); p != nil {
		return p
	}
	s.permits.current.CompareAndSwap(nil, &policy.Policy{
		Workspace: s.header.Workspace, Home: s.app.Home, Registry: s.Registry, OS: runtime.GOOS,
		Internal: s.Internal(), Sandboxed: sandbox.Available, Mask: func(text string) string { return s.secrets.MaskText(text) },
		Admin: s.Admin, User: s.config.Permissions, Trusted: s.app.trustedRules(s.header.Workspace), Granted: s.grantedIn(s.config),
		Flag: policy.Mode(s.options.Permissions), Capped: s.app.worker != nil, PlanApproved: s.planWasApproved(),
		Scheduled: func(path string) bool { return s.app.isScheduled(s.header.Workspace, path) },
	})
	return s.permits.current.Load()
}

func (s *Session) grantedIn(settings config.Config) []string {
	if len(settings.Workspaces) == 0 {
		return nil
	}
	return settings.Workspaces[tools.Follow(s.header.Workspace)].Allow
}

func (s *Session) revisePolicy(revise func(*policy.Policy) error) error {
	s.permits.editing.Lock()
	defer s.permits.editing.Unlock()
	revised := *s.policy()
	err := revise(&revised)
	if err == nil {
		s.permits.current.Store(&revised)
	}
	return err
}

// grantAlways saves allow rules for the workspace. The next call rereads them.
func (s *Session) grantAlways(rules []string) error {
	s.permits.editing.Lock()
	defer s.permits.editing.Unlock()
	return config.Grant(config.Path(s.app.Home), tools.Follow(s.header.Workspace), rules)
}

// rereadRules takes in the rules that were added since the run began, perhaps while a question waited.
// It compares bytes, as two edits can leave a file with the same size and time.
func (s *Session) rereadRules() error {
	return s.revisePolicy(func(p *policy.Policy) error {
		if s.permits.files == nil {
			s.permits.files = append(config.AdminPaths(), config.Path(s.app.Home), s.app.grantFile(s.header.Workspace))
		}
		contents := make([]string, len(s.permits.files))
		for i, path := range s.permits.files {
			data, err := os.ReadFile(path)
			if contents[i] = string(data); err != nil {
				contents[i] = err.Error()
			}
		}
		if slices.Equal(contents, s.permits.parsed) {
			return nil
		}
		before := fmt.Sprint(p.Admin, p.User, p.Trusted)
		if err := s.loadRules(p); err != nil {
			return err
		}
		if s.permits.parsed = contents; fmt.Sprint(p.Admin, p.User, p.Trusted) != before {
			s.early.spoil() // a search may have seen what is now denied
		}
		return nil
	})
}

func (s *Session) loadRules(p *policy.Policy) error {
	admin, err := config.LoadAdmin()
	if err != nil {
		return err
	}
	if len(admin.Files) > 0 {
		p.Admin = admin.Rules()
	}
	p.Trusted = s.app.trustedRules(s.header.Workspace)
	path := config.Path(s.app.Home)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	settings, err := config.Load(path)
	p.User, p.Granted = settings.Permissions, s.grantedIn(settings)
	return cmp.Or(err, s.checkRuleNames(settings.Permissions))
}

// checkRuleNames catches a slip in a rule, which would otherwise protect nothing.
func (s *Session) checkRuleNames(user dsl.Permissions) error {
	return cmp.Or(
		s.checkNamesIn("the administrator's policy", slices.Concat(s.Admin.Deny, s.Admin.Ask)),
		s.checkNamesIn(config.Path(s.app.Home), slices.Concat(user.Deny, user.Ask, user.Allow)),
		s.checkNamesIn(ownFolder+"/"+ownConfig, s.finder.trusted.rules()),
	)
}

// checkNamesIn passes a name that is like no other, which may be that of a tool that only some runs have.
func (s *Session) checkNamesIn(file string, rules []string) error {
	for _, text := range rules {
		rule, _ := dsl.ParseRule(text)
		if s.Registry[rule.Tool] != nil || strings.Contains(rule.Tool, "*") {
			continue
		}
		var names []string
		for _, tool := range s.Registry.Sorted() {
			names = append(names, tool.Name)
		}
		if nearest := suggest.Nearest(rule.Tool, names); nearest != "" {
			return invalidf("%s: the rule %q names no tool (did you mean %q?)", file, text, nearest)
		}
	}
	return nil
}
