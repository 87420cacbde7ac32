package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"ax/internal/app"
	"ax/internal/atomicfile"
	"ax/internal/policy"
)

// DefaultPort is tried first by a home that has never had a daemon.
const DefaultPort = 7429

// ErrRunning means that this home has a daemon already.
var ErrRunning = errors.New("ax serve is already running")

// Address is where a daemon listens.
type Address struct {
	URL   string `json:"url"` // such as http://127.0.0.1:7429
	Token string `json:"-"`   // it stays the same from one start to the next
	PID   int    `json:"pid"`
}

// The files of the daemon's folder, which a model's calls are refused.
const (
	ownerLock   = "lock" // held by the one daemon
	tokenLock   = "token.lock"
	tokenFile   = "token"
	addressFile = "address.json"
	stopFile    = "stop" // asks the daemon to end, on any OS
)

type storedAddress struct {
	Port int `json:"port"`
	PID  int `json:"pid"`
}

func file(a *app.App, name string) string { return filepath.Join(a.Home, policy.DaemonFolder, name) }

func makeFolder(a *app.App) error { return os.MkdirAll(file(a, ""), 0o700) }

// token returns the home's token, which it makes if there is none.
func token(a *app.App) (string, error) {
	lock := flock.New(file(a, tokenLock))
	if err := cmp.Or(makeFolder(a), lock.Lock()); err != nil {
		return "", err
	}
	defer lock.Close()
	fresh := rand.Text()
	if kept, err := os.ReadFile(file(a, tokenFile)); len(kept) >= len(fresh) || err != nil && !errors.Is(err, os.ErrNotExist) {
		return string(kept), err
	}
	return fresh, os.WriteFile(file(a, tokenFile), []byte(fresh), 0o600)
}

func lastAddress(a *app.App) (stored storedAddress) {
	data, _ := os.ReadFile(file(a, addressFile)) // there is none before the first start
	_ = json.Unmarshal(data, &stored)
	return stored
}

func urlOf(port int) string { return fmt.Sprintf("http://127.0.0.1:%d", port) }

// Find returns the address of the home's daemon, if one is running.
func Find(a *app.App) (address Address, running bool) {
	if !a.DaemonIsReady() {
		return address, false
	}
	stored := lastAddress(a)
	secret, _ := token(a) // without it the daemon refuses the caller, and says why
	return Address{urlOf(stored.Port), secret, stored.PID}, true
}

// Stop asks the home's daemon to end, and waits until it has. It reports whether there was one.
func Stop(ctx context.Context, a *app.App) (bool, error) {
	address, running := Find(a)
	if !running {
		return false, nil
	}
	err := os.WriteFile(file(a, stopFile), nil, 0o600)
	for now := address; err == nil && running && now.PID == address.PID; now, running = Find(a) {
		time.Sleep(50 * time.Millisecond)
		err = ctx.Err()
	}
	return true, err
}

// occupy makes this process the home's one daemon, and gives it its port.
func (d *Daemon) occupy() (listener net.Listener, err error) {
	a := d.Hub.App
	if d.Address.Token, err = token(a); err != nil {
		return nil, err
	}
	if owns, err := d.owner.TryLock(); !owns {
		return nil, cmp.Or(err, ErrRunning)
	}
	_ = os.Remove(file(a, stopFile)) // it was meant for an earlier one
	listen := func(port int) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)) }
	last := lastAddress(a).Port
	if listener, err = listen(cmp.Or(d.settings.Port, last, DefaultPort)); err != nil && d.settings.Port == 0 {
		listener, err = listen(0) // schedules must not wait for a port
	}
	if err != nil {
		return nil, app.Invalid(fmt.Errorf("cannot listen on port %d: %w", d.settings.Port, err))
	}
	port := listener.Addr().(*net.TCPAddr).Port
	if d.Address.URL, d.Address.PID = urlOf(port), os.Getpid(); d.settings.Port == 0 && last != 0 && port != last {
		d.logf("port %d is taken, so links and webhooks are now at %s", last, d.Address.URL)
	}
	err = atomicfile.Write(file(a, addressFile), func(out io.Writer) error { return json.MarshalWrite(out, storedAddress{port, os.Getpid()}) })
	if err = cmp.Or(err, d.ready.Lock()); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}
