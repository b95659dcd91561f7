package opencode

import (
	"context"
	"fmt"
	"strings"

	"drive/engine/terminal"
)

// Screen is what the TUI says that it shows, for one whose terminal is not drive's.
func (s *Socket) Screen(ctx context.Context) (*terminal.Screen, error) {
	var capture struct {
		Cols, Rows int
		Lines      []struct {
			Spans []struct {
				Text       string
				FG, BG     [4]int
				Attributes int
			}
		}
	}
	if err := s.Call(ctx, "ui.capture", nil, &capture); err != nil {
		return nil, err
	}
	const maxSide = 1000
	if min(capture.Cols, capture.Rows) < 1 || max(capture.Cols, capture.Rows) > maxSide {
		return nil, fmt.Errorf("OpenCode's TUI says that its screen is %dx%d, which drive cannot picture.", capture.Cols, capture.Rows)
	}
	var output strings.Builder
	for y, line := range capture.Lines {
		fmt.Fprintf(&output, "\x1b[%d;1H", y+1)
		for _, span := range line.Spans {
			output.WriteString("\x1b[0")
			for bit, code := range []int{1, 2, 3, 4, 5, 7, 8, 9} {
				if span.Attributes&(1<<bit) != 0 {
					fmt.Fprintf(&output, ";%d", code)
				}
			}
			for code, color := range map[int][4]int{38: span.FG, 48: span.BG} {
				if color[3] > 0 {
					fmt.Fprintf(&output, ";%d;2;%d;%d;%d", code, color[0], color[1], color[2])
				}
			}
			output.WriteString("m" + span.Text)
		}
	}
	emulator := terminal.NewEmulator(terminal.Size{Cols: capture.Cols, Rows: capture.Rows}, terminal.Dark, nil)
	_, err := emulator.Write([]byte("\x1b[?7l" + output.String()))
	return emulator.Screen(), err
}
