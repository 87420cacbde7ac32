package process

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Tree is a program and its descendants, in a job that Windows ends when ax ends, however that comes.
type Tree struct {
	leader *os.Process

	mu  sync.Mutex
	job windows.Handle // 0 once closed
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// Start starts a program.
func Start(spec Spec) (*Tree, error) {
	// Suspended, it cannot start a child before it is in the job. Its own hidden console keeps it off the user's.
	system := &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if isBatch(spec.Path) {
		folder, err := windows.GetSystemDirectory()
		if err != nil {
			return nil, err
		}
		if system.CmdLine, err = batchCommandLine(spec.Path, spec.Args[1:]); err != nil {
			return nil, err
		}
		spec.Path = filepath.Join(folder, "cmd.exe")
	} else if strings.EqualFold(filepath.Base(spec.Path), "cmd.exe") {
		system.CmdLine = cmdCommandLine(spec.Args[1:])
	}
	files, err := standardFiles(spec.Files)
	if err != nil {
		return nil, err
	}
	// Much of Windows fails to load without this variable.
	if !slices.ContainsFunc(spec.Env, func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), "SYSTEMROOT=") }) {
		spec.Env = append(spec.Env, "SystemRoot="+os.Getenv("SystemRoot"))
	}
	// cmd.exe would read a / in its own name as an option.
	args := append([]string{filepath.FromSlash(spec.Args[0])}, spec.Args[1:]...)

	job, err := newJob()
	if err != nil {
		return nil, err
	}
	if spec.Announce != nil {
		spec.Announce("job") // nothing survives to be found, but undo and watches must know that a program ran
	}
	leader, err := os.StartProcess(spec.Path, args, &os.ProcAttr{Dir: spec.Dir, Env: spec.Env, Files: files, Sys: system})
	if errors.Is(err, windows.ERROR_BAD_EXE_FORMAT) || errors.Is(err, windows.ERROR_EXE_MACHINE_TYPE_MISMATCH) {
		err = notAProgram(spec.Path)
	} else if err == nil {
		if err = enter(job, leader.Pid); err != nil {
			_ = leader.Kill()
			_ = leader.Release()
		}
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return &Tree{leader: leader, job: job}, nil
}

// notAProgram answers as Unix does for a script without #!, so that the shell reads it. Windows
// has no mark of what may be run, so the name must say that it is a shell script.
func notAProgram(path string) error {
	if strings.EqualFold(filepath.Ext(path), ".sh") {
		return syscall.ENOEXEC
	}
	return errors.New("not a program for this computer: if it is a script, put its interpreter first, as in `python x.py` or `powershell -File x.ps1`")
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}

// enter puts a suspended process in the job, and lets it run.
func enter(job windows.Handle, pid int) error {
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if err := windows.AssignProcessToJobObject(job, handle); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(handle)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// Wait waits for the program itself, and returns its status as a shell gives it.
func (t *Tree) Wait() int {
	state, err := t.leader.Wait()
	if err != nil {
		return 1
	}
	// Cut to a byte, 256 would be a success.
	return int(min(uint32(state.ExitCode()), 255))
}

// Release lets go of a tree after Wait if nothing of it is left. Otherwise it is for [End].
func (t *Tree) Release() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.job != 0 && t.isEmpty() {
		t.close()
	}
	return t.job == 0
}

func (t *Tree) isEmpty() bool {
	var accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_               [4]int64
		_               [2]uint32
		activeProcesses uint32
		_               uint32
	}
	err := windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil)
	return err == nil && accounting.activeProcesses == 0
}

func (t *Tree) close() {
	_ = windows.CloseHandle(t.job)
	t.job = 0
}

// End kills the processes of the trees, and waits briefly until they have let go of their files.
func End(trees ...*Tree) {
	deadline := time.Now().Add(time.Second)
	for _, t := range trees {
		t.mu.Lock()
		if t.job != 0 {
			_ = windows.TerminateJobObject(t.job, 1) // closing the job kills them too
			for !t.isEmpty() && time.Now().Before(deadline) {
				time.Sleep(time.Millisecond)
			}
			t.close()
		}
		t.mu.Unlock()
	}
}

// EndSurvivors has nothing to do: the jobs closed with the ax that held them.
func EndSurvivors([]string) {}
