package config

import (
	"fmt"

	"ax/dsl"
)

// workspaceConfig is .ax/config.yaml.
type workspaceConfig struct {
	Permissions struct {
		Ask  []string `json:"ask,omitempty"`
		Deny []string `json:"deny,omitempty"`
	} `json:"permissions,omitempty"`
}

// WorkspaceRules reads a workspace's config.yaml, which can only add rules that ask or deny.
func WorkspaceRules(name string, data []byte) (dsl.Permissions, error) {
	own, err := decode[workspaceConfig](name, data)
	if err != nil {
		return dsl.Permissions{}, fmt.Errorf("a workspace can only add permissions.deny and permissions.ask: %w", err)
	}
	return dsl.Permissions{Ask: own.Permissions.Ask, Deny: own.Permissions.Deny}, nil
}
