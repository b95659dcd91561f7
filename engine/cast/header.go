package cast

import (
	"encoding/json"
	"fmt"
	"strings"

	"drive/engine/terminal"
)

// version is that of what drive adds to asciicast: Header.Drive and its own kinds of event.
const version = 1

// Header is the first line of a recording.
type Header struct {
	Version int `json:"version"`
	Width   int `json:"width"`
	Height  int `json:"height"`
	// Colors is for other players.
	Colors Colors `json:"theme,omitzero"`
	Drive  Extras `json:"drive,omitzero"`
}

// Colors is a terminal's colours, as "#rrggbb". Palette has 16, joined by colons.
type Colors struct {
	FG      string `json:"fg"`
	BG      string `json:"bg"`
	Palette string `json:"palette"`
}

// Extras is what drive keeps in a header. Another program's recording has none.
type Extras struct {
	Version int  `json:"version"`
	Light   bool `json:"light,omitempty"`
	// Video is how the recording is to be exported.
	Video json.RawMessage `json:"video,omitempty"`
}

// NewHeader describes a terminal.
func NewHeader(size terminal.Size, theme terminal.Theme) Header {
	hex := func(style terminal.Style) string {
		c, _ := theme.Colors(style)
		return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
	}
	palette := make([]string, 16)
	for i := range palette {
		palette[i] = hex(terminal.Style{FG: terminal.Palette(uint8(i))})
	}
	return Header{
		Version: 2, Width: size.Cols, Height: size.Rows,
		Colors: Colors{hex(terminal.Style{}), hex(terminal.Style{Attrs: terminal.Inverse}), strings.Join(palette, ":")},
		Drive:  Extras{Version: version, Light: theme == terminal.Light},
	}
}

// Size is the terminal's size at the start.
func (h Header) Size() terminal.Size { return terminal.Size{Cols: h.Width, Rows: h.Height} }

// Emulator is the terminal at the start.
func (h Header) Emulator() *terminal.Emulator {
	theme := terminal.Dark
	if h.Drive.Light {
		theme = terminal.Light
	}
	return terminal.NewEmulator(h.Size(), theme, nil)
}
