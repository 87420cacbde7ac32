package policy

import "slices"

// DaemonFolder is in the home, and holds the daemon's token. No rule and no approval opens it to a model.
const DaemonFolder = "daemon"

// ScheduleTool always asks, or a model could grant itself, for later, what it may not do now.
const ScheduleTool = "schedule"

const unattended = "it changes what runs while nobody is there"

func (j *judge) isDaemons(path string) bool {
	key := j.key(path)
	return slices.ContainsFunc(j.home, func(home string) bool { return isUnderAny([]string{home + "/" + DaemonFolder}, key) })
}
