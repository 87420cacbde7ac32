package widgets

import (
	"context"
	"fmt"
	"strings"

	"ax/internal/desktop"
)

// ReadBattery asks pmset, which prints a line such as " -InternalBattery-0 (id=1)	85%; charging; 0:40 remaining".
func ReadBattery(ctx context.Context) (Battery, error) {
	output, err := desktop.Run(ctx, desktop.Program([]string{"/usr/bin/pmset", "-g", "batt"}), "")
	_, line, found := strings.Cut(output, "InternalBattery")
	if err != nil || !found {
		return Battery{}, err
	}
	b := Battery{Present: true, Charging: strings.Contains(line, "; charging"), PluggedIn: strings.Contains(output, "'AC Power'")}
	_, figures, _ := strings.Cut(line, "\t")
	_, err = fmt.Sscanf(figures, "%d", &b.Percent)
	return b, err
}
