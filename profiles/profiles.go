// Package profiles holds the built-in playbooks that fit the agent to a kind of model.
package profiles

import "embed"

// Files holds NAME.yaml for each playbook profiles/NAME.
//
//go:embed *.yaml
var Files embed.FS
