package app

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/atomicfile"
	"ax/internal/journal"
	"ax/internal/lazy"
)

// Sheet is a playbook's text, as an editor holds it.
type Sheet struct {
	Listed
	Text     string `json:"text"`
	Version  string `json:"version"`            // of the text; a save names the one that it replaces
	Replaces bool   `json:"replaces,omitempty"` // a built-in has the same name
}

// Shape is what checking a playbook shows: its faults, or else its form and its graph.
type Shape struct {
	Faults      source.Faults `json:"faults,omitempty"`
	Description string        `json:"description,omitempty"`
	Inputs      []Input       `json:"inputs,omitempty"`
	Main        *dsl.Diagram  `json:"main,omitempty"`
	Finally     *dsl.Diagram  `json:"finally,omitempty"`
}

// Input is a field of a playbook's form.
type Input struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Required    bool     `json:"required,omitempty"`
	Default     string   `json:"default,omitempty"`
	Choices     []string `json:"choices,omitempty"`
	Description string   `json:"description,omitempty"`
}

var playbookName = lazy.Regexp(`^[\pL\pN_][\pL\pN_ .-]*(/[\pL\pN_][\pL\pN_ .-]*)*$`)

func (a *App) ownPath(name string) (string, error) {
	if !playbookName().MatchString(name) || isPath(name) || !filepath.IsLocal(name) {
		return "", invalidf("%q cannot be a playbook's name: use letters, digits, - and _", name)
	}
	return filepath.Join(a.playbookFolder(), filepath.FromSlash(name)+".yaml"), nil
}

// Sheet reads a playbook by its name.
func (a *App) Sheet(workspace, name string) (Sheet, error) {
	f := a.finder(workspace)
	origin, isKnown := f.origins()[name]
	if !isKnown {
		return Sheet{}, invalidf("no playbook is called %q", name)
	}
	src, err := f.find(name, "")
	sheet := Sheet{Listed: Listed{Name: name, Origin: origin}, Text: src.Text, Version: journal.Hash([]byte(src.Text))}
	if !strings.HasPrefix(src.ID, builtinPrefix) {
		sheet.Path = src.ID
		sheet.Replaces = IsBuiltin(name)
	}
	return sheet, Invalid(err)
}

// CheckDraft checks a text as if it were saved under a name.
func (a *App) CheckDraft(workspace, name, text string) (Shape, error) {
	path, err := a.ownPath(name)
	if err != nil {
		return Shape{}, err
	}
	s, err := a.Open(workspace, Options{})
	if err != nil {
		return Shape{}, err
	}
	defer s.Close()
	if saved, err := s.finder.find(name, ""); err == nil {
		path = saved.ID
	}
	s.sources = []recordedSource{{Ref: name, Source: dsl.Source{ID: path, Name: name + ".yaml", Text: text}}}
	return s.shape(name)
}

// ShapeOfRun describes the playbook as a run recorded it.
func (a *App) ShapeOfRun(id string) (Shape, error) {
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return Shape{}, err
	}
	s, _, err := a.restore(records, Resumption{})
	if err != nil || s.header.Undoes != "" {
		return Shape{}, err
	}
	defer s.Close()
	return s.shape(s.header.Ref)
}

func (s *Session) shape(ref string) (Shape, error) {
	err := s.Load(ref)
	if faults, ok := errors.AsType[source.Faults](err); ok {
		return Shape{Faults: faults}, nil
	} else if err != nil {
		return Shape{}, err
	}
	book := s.Playbook
	shape := Shape{Description: book.Description, Main: book.Main.Diagram(), Finally: book.Finally.Diagram()}
	for _, field := range book.Inputs.Fields {
		given, _ := value.Text(field.Default)
		shape.Inputs = append(shape.Inputs, Input{field.Name, field.Type.Kind.String(), !field.Optional && field.Default == nil, given, field.Type.Choices(), field.Doc})
	}
	return shape, nil
}

// SaveSheet writes a playbook to the user's folder, in the place of a version; a new one replaces none.
func (a *App) SaveSheet(workspace, name, text, version string) (Sheet, error) {
	path, err := a.ownPath(name)
	if err != nil {
		return Sheet{}, err
	}
	old, err := a.Sheet(workspace, name)
	switch {
	case err != nil && old.Origin != "":
		return Sheet{}, err
	case old.Origin == "workspace":
		return Sheet{}, invalidf("%s belongs to the workspace: change it there, and run ax trust again", old.Path)
	case version == "" && old.Version != "":
		return Sheet{}, invalidf("there is already a playbook called %q", name)
	case version != old.Version && old.Version != "":
		return Sheet{}, invalidf("%s has been changed elsewhere since it was opened: copy your text, and open it again", name)
	case old.Path != "":
		path = old.Path
	}
	if old.Replaces || old.Origin == "built-in" { // other playbooks rest on it
		if shape, err := a.CheckDraft(workspace, name, text); err != nil {
			return Sheet{}, err
		} else if len(shape.Faults) > 0 {
			return Sheet{}, Invalid(shape.Faults)
		}
	}
	err = atomicfile.Write(path, func(file io.Writer) error {
		_, err := io.WriteString(file, text)
		return err
	})
	if err != nil {
		return Sheet{}, err
	}
	return a.Sheet(workspace, name)
}

// RemoveSheet deletes a playbook from the user's folder.
func (a *App) RemoveSheet(workspace, name string) error {
	sheet, err := a.Sheet(workspace, name)
	if err != nil {
		return err
	} else if sheet.Origin != "user" {
		return invalidf("%s is not in your playbook folder", name)
	}
	return os.Remove(sheet.Path)
}

// TypedInputs reads the fields of a form, all text, by the types of a playbook's inputs.
func (a *App) TypedInputs(workspace, ref string, form map[string]string) (value.Map, error) {
	s, err := a.Open(workspace, Options{})
	if err != nil {
		return value.Map{}, err
	}
	defer s.Close()
	if err := s.Load(ref); err != nil {
		return value.Map{}, err
	}
	var words []string
	for name, text := range form {
		words = append(words, name+"="+text)
	}
	return ParseArguments(s.Playbook.Inputs, words)
}
