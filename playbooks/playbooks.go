// Package playbooks holds the built-in playbooks: the agent loop, the tabs and the gates.
package playbooks

import "embed"

// Files holds NAME.yaml for each built-in playbook.
//
//go:embed *.yaml commands tabs gates roles documents
var Files embed.FS
