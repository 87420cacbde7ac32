package system

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"runtime"
	"slices"
	"strings"
	"time"

	"ax/engine/failure"
	"ax/internal/shell"
	"ax/tools"
)

func infoTools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(spec("env_tool", tools.Read, "Read environment variables. Credentials are hidden."), readEnvironment),
		tools.New(spec("system_info", tools.Read, "Tell the OS, user, time, CPUs, memory and free disk space."), describeSystem),
	}
}

type envArgs struct {
	Name string `json:"name,omitempty" doc:"One name, or a start such as JAVA*; all by default"`
}

type envResult struct {
	Variables map[string]string `json:"variables"`
	Hidden    []string          `json:"hidden" doc:"Those that are set, and look like credentials"`
}

// readEnvironment hides credentials from authors too, as a result is easily passed to a model. They have env.NAME.
func readEnvironment(_ context.Context, call *tools.Call, args envArgs) (*envResult, error) {
	wanted, isPrefix := strings.CutSuffix(strings.ToUpper(cmp.Or(args.Name, "*")), "*")
	if strings.Contains(wanted, "*") {
		return nil, failure.New(failure.Input, "name may have a * only at its end")
	}
	pairs := append(os.Environ(), call.Env...)
	harmless := shell.WithoutCredentials(pairs)
	result := &envResult{Variables: map[string]string{}}
	for _, pair := range pairs {
		name, content, _ := strings.Cut(pair, "=")
		switch upper := strings.ToUpper(name); {
		case name == "", upper != wanted && (!isPrefix || !strings.HasPrefix(upper, wanted)):
		case slices.Contains(harmless, pair):
			result.Variables[name] = content
		default:
			delete(result.Variables, name)
			result.Hidden = append(result.Hidden, name)
		}
	}
	result.Hidden = slices.Compact(slices.Sorted(slices.Values(result.Hidden)))
	return result, nil
}

type systemInfo struct {
	OS         string    `json:"os" enum:"windows,darwin,linux"`
	Version    string    `json:"version"`
	Arch       string    `json:"arch"`
	Host       string    `json:"host"`
	User       string    `json:"user"`
	Home       string    `json:"home"`
	Time       time.Time `json:"time"`
	CPUs       int       `json:"cpus"`
	MemoryMB   uint64    `json:"memory_mb"`
	DiskMB     uint64    `json:"disk_mb" doc:"Of the workspace's disk"`
	DiskFreeMB uint64    `json:"disk_free_mb"`
}

func describeSystem(_ context.Context, call *tools.Call, _ struct{}) (*systemInfo, error) {
	info := &systemInfo{OS: runtime.GOOS, Arch: runtime.GOARCH, Time: time.Now().Truncate(time.Second), CPUs: runtime.NumCPU()}
	if current, err := user.Current(); err == nil {
		info.User = current.Username
	}
	info.Host, _ = os.Hostname()
	info.Home, _ = os.UserHomeDir()
	return info, cmp.Or(info.readMachine(), info.readDisk(call.Dir))
}
