package policy

import (
	"cmp"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/tools"
)

// need is a part of a call that nothing allows.
type need struct {
	reason string
	rule   string // the narrowest that would allow it, or empty
}

// weigh holds each part of the call against each layer, as if the user had the extra allow rules too.
func (j *judge) weigh(extra []*rule) (unmet []need, grounds []string) {
	for _, l := range j.layers {
		l.allow = slices.DeleteFunc(slices.Concat(l.allow, extra), j.liftsCap)
		note := func(ground string, n need) {
			if ground == "" {
				unmet = append(unmet, n)
			} else {
				grounds = include(grounds, ground)
			}
		}
		for _, c := range j.commands {
			note(j.allowCommand(l, c))
		}
		named := slices.ContainsFunc(j.paths, func(p Path) bool { return p.role == argument })
		if len(j.commands) == 0 && (j.Subject != nil || !named) {
			note(j.allowCall(l))
		}
		for _, p := range j.paths {
			if p.role != operand {
				note(j.allowPath(l, p))
			}
		}
	}
	return unmet, grounds
}

// liftsCap reports whether an allow rule amounts to the bypass that the administrator has ruled out.
func (j *judge) liftsCap(r *rule) bool {
	if stricter(Bypass, Mode(j.Admin.Mode)) == Bypass {
		return false
	}
	return r.Pattern == "" && strings.Trim(r.Tool, "*") == "" || len(j.Scripts) > 0 && (r.Pattern == "" || r.commands && r.Pattern[0] == '*')
}

// blanket is what allows every call of the tool, or empty.
func (j *judge) blanket(l layer) string {
	if ground := j.blanketRule(l); ground != "" || l.mode != Bypass || j.runsUnconfined() {
		return ground
	}
	return "the mode bypass"
}

func (j *judge) blanketRule(l layer) string {
	return j.allowing(l, func(r *rule) bool {
		return r.Pattern == "" || r.Pattern == "*" && len(j.Scripts) > 0 && r.Tool == j.Tool
	})
}

func (j *judge) allowing(l layer, matches func(*rule) bool) string {
	if r := first(l.allow, func(r *rule) bool { return r.Names(j.Tool) && matches(r) }); r != nil {
		return r.label
	}
	return ""
}

const (
	readsInside  = "reading in the workspace"
	acceptsEdits = "the mode accept-edits"
)

func (j *judge) allowCall(l layer) (ground string, n need) {
	n = need{"no rule allows " + j.Tool, j.Tool}
	switch {
	case j.Engine, j.Effect == tools.Read:
		return readsInside, n
	case j.Effect == tools.Write && l.mode == AcceptEdits:
		return acceptsEdits, n
	case j.Subject == nil:
		return j.blanket(l), n
	}
	words := subjectWords(*j.Subject)
	n = need{n.reason + " for " + *j.Subject, j.Tool + "@" + spell(words)}
	return cmp.Or(j.allowing(l, func(r *rule) bool { return r.Pattern != "" && r.words.lower().matches(words) }), j.blanket(l)), n
}

func (j *judge) allowPath(l layer, p Path) (ground string, n need) {
	key, writing := j.key(p.Resolved), p.Access == tools.Writing
	// The path of a tool that does more than read and write is all that stands for that call.
	plain := j.Effect == tools.Read || j.Effect == tools.Write || j.Subject != nil || len(j.Scripts) > 0
	switch {
	case !j.ByModel():
		return "the author", n
	case plain && j.inside(key) && !writing:
		return readsInside, n
	case plain && j.inside(key) && l.mode == AcceptEdits:
		return acceptsEdits, n
	}
	general, verb := anyReader, "reading "
	if writing {
		general, verb = anyWriter, "writing "
	}
	ownPatterns := j.Subject == nil && len(j.Scripts) == 0
	if r := first(l.allow, func(r *rule) bool {
		return (ownPatterns && r.Names(j.Tool) || plain && r.Tool == general) && r.Pattern != "" && j.covers(r, key, false)
	}); r != nil {
		return r.label, n
	}
	if ownPatterns {
		general = j.Tool
	}
	pattern := escapeGlob((&tools.Call{Dir: tools.Follow(j.Workspace)}).Rel(p.Resolved))
	return j.blanket(l), need{"no rule allows " + verb + j.show(p.Typed), general + "@" + pattern}
}

func (j *judge) allowCommand(l layer, c command) (ground string, n need) {
	shown := "`" + value.Shorten(j.masked(c).String(), 80) + "`"
	n.reason = "no rule allows " + shown
	if c.doubt != "" {
		n.reason = shown + " " + c.doubt
	}
	if !c.hides && c.isSpelledOut() {
		n.rule = j.Tool + "@" + spell(c.withRiskyEnv())
	}
	// The tool must be named outright: *@**/*.md is about files, and would fit any command that ends in one.
	if ground = j.allowing(l, func(r *rule) bool { return r.Pattern != "" && r.Tool == j.Tool && c.fits(r.words) }); ground != "" {
		return ground, n
	}
	if c.hides && (j.Internal || j.hasPatterns()) && (!c.expands || l.mode != Bypass) {
		return "", n
	}
	if ground = j.blanketRule(l); ground == "" && l.mode == Bypass && j.Internal && !j.Sandboxed() {
		n.reason += ", and this computer has no sandbox to hold it"
		return "", n
	}
	return j.blanket(l), n
}

// masked hides a command's secrets, which could no longer be found once it is quoted and cut short.
func (j *judge) masked(c command) command {
	if j.Mask == nil {
		return c
	}
	c.env, c.words = slices.Clone(c.env), slices.Clone(c.words)
	for i := range c.env {
		c.env[i] = j.Mask(c.env[i])
	}
	for i := range c.words {
		c.words[i].text = j.Mask(c.words[i].text)
	}
	return c
}

// hasPatterns reports whether there is a deny or ask rule that a command could slip past.
func (j *judge) hasPatterns() bool {
	return first(slices.Concat(j.deny, j.ask), func(r *rule) bool { return r.reads || r.writes || r.commands }) != nil
}
