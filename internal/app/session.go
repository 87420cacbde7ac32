package app

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/config"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/internal/model"
	"ax/internal/secret"
	"ax/internal/undo"
	"ax/tools"
	"ax/tools/code"
	"ax/tools/data"
	"ax/tools/documents"
	"ax/tools/files"
	"ax/tools/system"
)

// Options are what the user can choose for a run. A resume keeps them, and may override them.
type Options struct {
	Model       string     `json:"model,omitempty"`
	Permissions string     `json:"permissions,omitempty"`
	Mode        string     `json:"mode,omitempty"`
	Limits      dsl.Limits `json:"limits,omitzero"`
	// Caller is set when another program's model starts the run, and holds what the user allowed it.
	Caller *dsl.Permissions `json:"caller,omitempty"`
}

// header is the payload of a journal's first record.
type header struct {
	Format    int       `json:"format"`
	ID        string    `json:"id"`
	Ref       string    `json:"ref"`
	Name      string    `json:"name"`
	Workspace string    `json:"workspace"`
	Started   time.Time `json:"started"`
	Inputs    value.Map `json:"inputs"`
	Trigger   value.Map `json:"trigger"`

	Nonce     string      `json:"nonce"`               // of the references to secrets
	Concealed []value.Map `json:"concealed,omitempty"` // Inputs and Trigger, with references where those have ***
	Undoes    string      `json:"undoes,omitempty"`    // the run that this one is an undo of
	Follows   string      `json:"follows,omitempty"`   // the run whose conversation this one may go on with
}

// opening is the payload of a session record.
type opening struct {
	Options Options `json:"options"`
	Reload  bool    `json:"reload,omitempty"` // the sources before it no longer count
	Kept    bool    `json:"kept,omitempty"`   // by a daemon, which goes on with it after a crash
}

// recordedSource is the payload of a source record.
type recordedSource struct {
	Ref    string     `json:"ref"`
	From   string     `json:"from"`
	Source dsl.Source `json:"source"`
}

// Origin is how a run came to start. Every field may be left out.
type Origin struct {
	Trigger value.Map // what expressions see as trigger; {kind: manual} by default
	Run     string    // an id from [NewRunID]; Play fails with [os.ErrExist] if that run has begun
	Follows string    // an earlier run, whose conversations this one can go on with
	Queue   *Queue    // the workers that perform it, in the place of this process
}

// Session is a workspace with its tools and playbooks and, once it plays, one process's turn at a run.
type Session struct {
	Playbook *dsl.Playbook // nil until one is loaded
	Origin   Origin        // may be set before Play
	Registry tools.Registry
	Admin    dsl.Permissions // the administrator's rules; Mode, if set, is the loosest that may be used

	app     *App
	admin   config.Admin
	config  config.Config
	options Options
	header  header
	finder  finder
	library *dsl.Library
	models  *model.Models
	network tools.Dialer

	sources []recordedSource // the library's lock guards these three
	saved   int              // how many of sources the journal has
	writer  *journal.Writer

	host      *local.Host
	secrets   *secret.Redactor
	files     *undo.Recorder
	objects   model.Objects
	inherited inherited
	cuts      *model.Cuts
	permits   permits
	early     earlyReads
	steering  steering
	outside   outside
	errands   sync.Map // on a worker, the journal of each effect under way, by key
}

// Open prepares to work in a workspace.
func (a *App) Open(workspace string, options Options) (*Session, error) {
	settings, err := a.Config()
	if err != nil {
		return nil, err
	}
	s := &Session{app: a, config: settings, options: options, finder: a.finder(workspace), objects: memoryObjects{}}
	s.header.Workspace = workspace
	if err := s.applyMode(); err != nil {
		return nil, err
	}
	s.useSecrets()
	s.library = dsl.NewLibrary(catalog{s})
	s.Registry = tools.NewRegistry(files.Tools(), undo.Tools(), data.Tools(), documents.Tools(), system.Tools(), s.launcherTools(), code.Tools(code.Session{Internal: s.Internal, Started: func() time.Time { return s.header.Started }}), permissionNodes())
	s.addAgentTools()
	s.addPlaybookTools()
	s.addDraftingTools()
	s.addScheduleTool()
	s.addContextTools()
	s.addOutsideTools()
	return s, s.checkRuleNames(settings.Permissions)
}

// Load compiles the playbook to play, with all that it names.
func (s *Session) Load(ref string) (err error) {
	s.header.Ref = ref
	s.Playbook, err = s.library.Load(ref, "")
	return Invalid(err)
}

// catalog serves the library from the run's record, and records what is new.
type catalog struct{ *Session }

func (c catalog) Playbook(ref, from string) (dsl.Source, error) {
	for _, recorded := range c.sources {
		if recorded.Ref == ref && (recorded.From == from || !isPath(ref) && recorded.From != "" && from != "") {
			return recorded.Source, nil
		}
	}
	path, version, isVersioned := strings.Cut(ref, versionMark)
	src, err := c.finder.find(path, from)
	if err != nil {
		return src, err
	}
	if isVersioned {
		src.ID += "@" + version
	}
	c.sources = append(c.sources, recordedSource{ref, from, src})
	return src, c.saveSources()
}

func (c catalog) Tool(name string) (args, result *value.Type, err error) {
	tool, err := c.Registry.Find(name)
	if err != nil {
		return nil, nil, err
	}
	return tool.Args(), tool.Result(), nil
}

func (s *Session) saveSources() error {
	for ; s.writer != nil && s.saved < len(s.sources); s.saved++ {
		if err := s.record(journal.Source, s.concealedSource(s.sources[s.saved])); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) record(kind journal.Kind, payload any) error {
	_, err := s.writer.Append(kind, "", value.Encode(nil, payload))
	return err
}

const runIDLayout = "20060102-150405-"

// NewRunID makes the id of a run.
func NewRunID(started time.Time) string {
	return started.Format(runIDLayout) + strings.ToLower(rand.Text()[:5])
}

// create starts the journal of a new run.
func (s *Session) create() (err error) {
	for {
		s.header.ID = cmp.Or(s.Origin.Run, NewRunID(s.header.Started))
		if s.writer, err = journal.Create(s.app.runFolder(s.header.ID)); s.Origin.Run != "" || !errors.Is(err, os.ErrExist) {
			break
		}
	}
	if err == nil {
		if err = cmp.Or(s.record(journal.Header, s.recordedHeader()), s.writer.Flush()); err != nil {
			// With no header there is nothing to resume, and it would pass for the last run.
			_, _ = s.writer.Close(), os.RemoveAll(s.writer.Dir())
		}
	}
	if err != nil {
		return fmt.Errorf("cannot keep the run in %s (set AX_HOME to use another folder): %w", s.app.Home, err)
	}
	return nil
}
