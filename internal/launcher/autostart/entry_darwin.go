package autostart

import (
	"html"
	"os"
	"path/filepath"
)

const label = "ax.desktop"

func entryPath() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", label+".plist"), err
}

func entry(command []string) string {
	var words string
	for _, word := range command {
		words += "<string>" + html.EscapeString(word) + "</string>"
	}
	return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
	<key>Label</key><string>` + label + `</string>
	<key>ProgramArguments</key><array>` + words + `</array>
	<key>RunAtLoad</key><true/>
	<key>ProcessType</key><string>Interactive</string>
	<key>AbandonProcessGroup</key><true/>
</dict></plist>
`
}
