package tools

// Access is what is done to a path.
type Access string

// The accesses. Making, moving and removing are writes.
const (
	Reading Access = "read"
	Writing Access = "write"
)

// Confinement is what the programs that a model starts are held to.
type Confinement struct {
	Workspace string // absolute; they may write here
	Home      string // absolute; ax's own folder, which they may not see
	Offline   bool   // no network beyond this machine
}

// Guard holds one call to the permissions that it was given.
type Guard interface {
	// Allow judges one spelling of a clean, absolute path. It follows no link.
	Allow(path string, access Access) error
}

// Allow must succeed before an absolute path is read or written other than through the methods of c.
// Its error is a failure of the kind denied. It is safe for concurrent use.
func (c *Call) Allow(path string, access Access) error {
	if c.Guard == nil {
		return nil
	}
	_, err := c.reach(path, access)
	return err
}

// reach returns the path by which a file is to be opened. Under a guard, which
// must allow it both as typed and as resolved, it has no link left in it.
func (c *Call) reach(path string, access Access) (string, error) {
	stored, err := c.reachQuietly(path, access)
	return stored, c.noting(err)
}

func (c *Call) reachQuietly(path string, access Access) (string, error) {
	if c.Guard == nil {
		return c.Locate(path), nil
	}
	typed := c.Abs(path)
	// The text comes first, as even a look at a path on another host sends Windows credentials there.
	if err := c.Guard.Allow(typed, access); err != nil {
		return "", err
	}
	resolved := Resolve(c.Dir, path)
	if resolved == typed {
		return resolved, nil
	}
	return resolved, c.Guard.Allow(resolved, access)
}

func (c *Call) hides(path string) bool {
	_, err := c.reachQuietly(path, Reading)
	return err != nil
}

func (c *Call) noting(refusal error) error {
	if refusal != nil && c.Refused != nil {
		c.Refused(refusal)
	}
	return refusal
}

// CommandGuard is a [Guard] that also judges commands.
type CommandGuard interface {
	AllowCommand(dir string, args []string, private func(path string) bool) error
}

// AllowCommand must succeed before a shell runs a program or a utility, with its arguments fully expanded.
// It catches what the script's text did not show, such as a denied file that a loop hands to cat.
// private, which may be nil, tells the resolved paths that go away with the script.
func (c *Call) AllowCommand(dir string, args []string, private func(path string) bool) error {
	if guard, ok := c.Guard.(CommandGuard); ok {
		return c.noting(guard.AllowCommand(dir, args, private))
	}
	return nil
}
