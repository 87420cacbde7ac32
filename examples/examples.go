// Package examples holds the example playbooks that ax new shows to a model.
package examples

import "embed"

// Files holds those that name no other file as a playbook.
//
//go:embed backup.yaml repair-test.yaml sales-report.yaml triage.yaml
var Files embed.FS
