package config

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func policyFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "policy.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFurtherPolicyCannotLoosenTheMachines(t *testing.T) {
	machine := policyFile(t, "mode: internal\nallow_hosts: []\npermissions: {mode: default, deny: [a]}")
	further := policyFile(t, "mode: external\nallow_hosts: [far.test]\npermissions: {mode: bypass, deny: [b]}")
	got, err := loadAdmin(machine, further)
	want := Admin{"internal", adminRules{Mode: "default", Deny: []string{"a", "b"}}, []string{}, []string{machine, further}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestOnlyAMissingPolicyIsNoPolicy(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "none")
	if got, err := loadAdmin(missing, ""); err != nil || got.Files != nil {
		t.Errorf("got %v, %v", got, err)
	}
	unreadable := []string{t.TempDir()}
	link := missing + ".link"
	_ = os.Symlink(missing, link) // not every user of Windows may make one
	if _, err := os.Lstat(link); err == nil {
		unreadable = append(unreadable, link)
	}
	for _, content := range []string{"mode: [", "mode: intrenal", "mod: internal", "permissions: {allow: [x]}", "allow_hosts: ['http://x']", "internal"} {
		unreadable = append(unreadable, policyFile(t, content))
	}
	for i, path := range unreadable {
		if _, err := loadAdmin(path, ""); err == nil {
			t.Errorf("policy %d was accepted", i)
		}
	}
}
