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
	// Allow refuses an access to an absolute path, as typed or with its links resolved.
	Allow(path string, access Access) error
}

// Allow must succeed before an absolute path is read or written other than through the methods of c.
// Its error is a failure of the kind denied. It is safe for concurrent use.
func (c *Call) Allow(path string, access Access) error {
	if c.Guard == nil {
		return nil
	}
	return c.Guard.Allow(path, access)
}

// CommandGuard is a [Guard] that also judges commands.
type CommandGuard interface {
	AllowCommand(dir string, args []string) error
}

// AllowCommand must succeed before a shell runs a program or a utility, with its arguments fully expanded.
// It catches what the script's text did not show, such as a denied file that a loop hands to cat.
func (c *Call) AllowCommand(dir string, args []string) error {
	if guard, ok := c.Guard.(CommandGuard); ok {
		return guard.AllowCommand(dir, args)
	}
	return nil
}
