package app

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/go-json-experiment/json"

	"ax/dsl"
	"ax/internal/atomicfile"
	"ax/internal/config"
	"ax/internal/sandbox"
	"ax/tools"
)

// A workspace's own folder, and its limits.
const (
	ownFolder    = ".ax"
	maxOwnFiles  = 5_000
	maxOwnBytes  = 64 << 20
	ownConfig    = "config.yaml"
	ownPlaybooks = "playbooks"
)

// grant is what the user trusted.
type grant struct {
	Workspace string            `json:"workspace"`
	Files     map[string]string `json:"files"` // SHA-256, by path within .ax/
	Ask       []string          `json:"ask,omitempty"`
	Deny      []string          `json:"deny,omitempty"`
}

// snapshot is a .ax/ in memory. What is hashed and what is used are these same bytes.
type snapshot struct {
	grant
	files fstest.MapFS
}

func (own *snapshot) rules() []string {
	if own == nil {
		return nil
	}
	return slices.Concat(own.Deny, own.Ask)
}

// TrustedFiles returns the workspace's .ax/ as the user trusted it, or nil if there is no such folder.
func (s *Session) TrustedFiles() fs.FS {
	if s.finder.trusted == nil {
		return nil
	}
	return s.finder.trusted.files
}

// trustedRules are those that the user last trusted. They outlast any change to .ax/, so that a pull or a stray file lifts none.
func (a *App) trustedRules(workspace string) dsl.Permissions {
	granted, _ := a.readGrant(workspace)
	return dsl.Permissions{Ask: granted.Ask, Deny: granted.Deny}
}

func (a *App) readGrant(workspace string) (granted grant, found bool) {
	data, err := os.ReadFile(a.grantFile(workspace))
	found = err == nil && json.Unmarshal(data, &granted) == nil
	return granted, found
}

// hasOwnFolder is false also where .ax/ is the ax home itself.
func (a *App) hasOwnFolder(workspace string) bool {
	folder, err := os.Stat(filepath.Join(workspace, ownFolder))
	if err != nil || !folder.IsDir() || holdsOnlySharedRuns(workspace) {
		return false
	}
	home, err := os.Stat(a.Home)
	return err != nil || !os.SameFile(folder, home)
}

func (a *App) grantFile(workspace string) string {
	if resolved, err := filepath.EvalSymlinks(workspace); err == nil {
		workspace = resolved
	}
	return filepath.Join(a.Home, "trust", fmt.Sprintf("%x.json", sha256.Sum256([]byte(workspace))))
}

// trusted returns the workspace's .ax/, nil if it has none, or why it does not count.
func (a *App) trusted(workspace string) (*snapshot, error) {
	if !a.hasOwnFolder(workspace) {
		return nil, nil
	}
	granted, found := a.readGrant(workspace)
	if !found {
		return nil, errors.New(".ax/ is ignored until you trust it: read it, then run `ax trust`")
	}
	own, err := takeSnapshot(workspace)
	if err != nil || !maps.Equal(own.Files, granted.Files) {
		return nil, errors.New(".ax/ has changed and is ignored, though the rules that you trusted still hold: read it, then run `ax trust`")
	}
	return own, nil
}

// trustedOrNotice is trusted, telling the user once of a .ax/ that does not count.
func (a *App) trustedOrNotice(workspace string) *snapshot {
	own, err := a.trusted(workspace)
	if err != nil && a.Notice != nil {
		if _, told := a.noticed.LoadOrStore(workspace, true); !told {
			a.Notice(err.Error())
		}
	}
	return own
}

func takeSnapshot(workspace string) (*snapshot, error) {
	own := &snapshot{grant: grant{Workspace: workspace, Files: map[string]string{}}, files: fstest.MapFS{}}
	in, room := &tools.Call{Dir: workspace}, maxOwnBytes
	err := fs.WalkDir(os.DirFS(filepath.Join(workspace, ownFolder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == sharedName && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s/%s is a link, which cannot be trusted: put a copy in its place", ownFolder, name)
		}
		data, err := in.ReadFile(filepath.Join(ownFolder, name), maxOwnBytes)
		if room -= len(data); room < 0 || len(own.files) == maxOwnFiles {
			return fmt.Errorf("%s/ holds more than %d files or %d MB", ownFolder, maxOwnFiles, maxOwnBytes>>20)
		}
		own.files[name], own.Files[name] = &fstest.MapFile{Data: data}, fmt.Sprintf("%x", sha256.Sum256(data))
		return err
	})
	if file := own.files[ownConfig]; err == nil && file != nil {
		var rules dsl.Permissions
		rules, err = config.WorkspaceRules(ownFolder+"/"+ownConfig, file.Data)
		own.Ask, own.Deny = rules.Ask, rules.Deny
	}
	return own, err
}

// Trusted is what [App.Trust] has trusted.
type Trusted struct {
	Folder string        `json:"folder"`
	Files  []TrustedFile `json:"files"`
	Ask    []string      `json:"ask"`
	Deny   []string      `json:"deny"`
}

// TrustedFile is a file of a .ax/.
type TrustedFile struct {
	Path     string `json:"path"`
	SHA256   string `json:"sha256"`
	Replaces string `json:"replaces,omitempty" doc:"The origin of the playbook whose name it takes"`
}

// Trust lets the workspace's .ax/ count, for as long as it stays as it is now.
func (a *App) Trust(workspace string) (Trusted, error) {
	folder := filepath.Join(workspace, ownFolder)
	if os.Getenv(sandbox.Marker) != "" {
		return Trusted{}, invalidf("only a person can grant trust, not a model's command")
	}
	if !a.hasOwnFolder(workspace) {
		return Trusted{}, invalidf("there is no %s to trust", folder)
	}
	own, err := takeSnapshot(workspace)
	if err != nil {
		return Trusted{}, Invalid(err)
	}
	replaced := map[string]string{}
	for name, origin := range a.finderWith(workspace, nil).origins() {
		replaced[ownPlaybooks+"/"+name+".yaml"], replaced[ownPlaybooks+"/"+name+".yml"] = origin, origin
	}
	shown := Trusted{Folder: folder, Ask: own.Ask, Deny: own.Deny}
	for _, name := range slices.Sorted(maps.Keys(own.Files)) {
		shown.Files = append(shown.Files, TrustedFile{name, own.Files[name], replaced[name]})
	}
	path := a.grantFile(workspace)
	return shown, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), atomicfile.Write(path, func(file io.Writer) error {
		return json.MarshalWrite(file, own.grant, json.Deterministic(true))
	}))
}

// Revoke withdraws the trust in a workspace, and reports whether there was any.
func (a *App) Revoke(workspace string) (bool, error) {
	err := os.Remove(a.grantFile(workspace))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
