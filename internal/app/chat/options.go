package chat

import (
	"cmp"

	"ax/internal/app"
)

// Override puts the options that are set in place of the chat's own, from the next run on.
func (c *Chat) Override(given app.Options) {
	c.change(func() {
		own := &c.state.Options
		own.Model, own.Permissions, own.Mode = cmp.Or(given.Model, own.Model), cmp.Or(given.Permissions, own.Permissions), cmp.Or(given.Mode, own.Mode)
		own.Limits = given.Limits.Over(own.Limits)
	})
}
