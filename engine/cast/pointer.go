package cast

import (
	"fmt"
	"slices"

	"drive/engine/terminal"
)

var actions = []string{terminal.MouseMove: "move", terminal.MouseDown: "down", terminal.MouseUp: "up", terminal.MouseScroll: "scroll"}

// PointerData is the data of a Pointer event.
func PointerData(m terminal.Mouse) string {
	return fmt.Sprintf("%s %d %d", actions[m.Action], m.X, m.Y)
}

// Mouse is the action and the cell of a Pointer event, if they are possible ones.
func (e Event) Mouse() (m terminal.Mouse, ok bool) {
	var name string
	_, err := fmt.Sscanf(e.Data, "%s %d %d", &name, &m.X, &m.Y)
	action := slices.Index(actions, name)
	m.Action = terminal.MouseAction(max(action, 0))
	return m, err == nil && action >= 0 && playable(m.X+1, m.Y+1)
}
