package workflow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"drive/engine/events"
	"drive/engine/report"
)

const (
	repaintInterval = 100 * time.Millisecond
	maxLogLines     = 5000
	// maxResultRunes is how much of a tool's input or result the log shows.
	maxResultRunes = 2000
)

var (
	// ErrInterrupted is Ctrl+C in the view, where it sends no signal.
	ErrInterrupted = errors.New("interrupted")
	errAgentEnded  = errors.New("the agent has ended")
)

var stateColors = map[string]tcell.Color{string(Running): tcell.ColorOlive, string(Done): tcell.ColorGreen, string(Failed): tcell.ColorMaroon}

// view is a list of a run's agents beside the log of the chosen one.
type view struct {
	store  Store
	run    Record
	app    *tview.Application
	title  *tview.TextView
	table  *tview.Table
	log    *tview.TextView
	chosen *agentState
	// stopLog ends the reading of the chosen agent's log.
	stopLog context.CancelFunc

	mu    sync.Mutex
	board board
	state State
	// unshown is text for the log.
	unshown strings.Builder
}

// View shows a run on the terminal until the user leaves, or ctx ends.
func (s Store) View(ctx context.Context, run Record) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tview.Styles = tview.Theme{} // The terminal's own colours.
	v := &view{store: s, run: run, state: run.State, app: tview.NewApplication(), title: tview.NewTextView(), table: tview.NewTable(), log: tview.NewTextView(), stopLog: func() {}}
	v.table.SetSelectable(true, false).SetSelectedStyle(tcell.StyleDefault.Reverse(true)).SetBorder(true).SetTitle(" Agents ")
	v.log.SetMaxLines(maxLogLines).SetBorder(true).SetBorderPadding(0, 0, 1, 1)
	help := tview.NewTextView().SetText("Click or ↑↓: choose an agent   Tab: scroll its log   q: leave")
	panes := tview.NewFlex().AddItem(v.table, 0, 2, true).AddItem(v.log, 0, 3, false)
	page := tview.NewFlex().SetDirection(tview.FlexRow).AddItem(v.title, 1, 0, false).AddItem(panes, 0, 1, true).AddItem(help, 1, 0, false)
	v.app.SetRoot(page, true).EnableMouse(true).SetInputCapture(func(key *tcell.EventKey) *tcell.EventKey { return v.press(key, cancel) })
	v.app.SetBeforeDrawFunc(func(tcell.Screen) bool { v.refresh(ctx); return false })

	go func() {
		if err := s.Show(ctx, run, v); err != nil {
			cancel(err)
		}
	}()
	go func() {
		// Draw waits for Run, before which Stop would do nothing.
		ticks := time.Tick(repaintInterval)
		for v.app.Draw(); ctx.Err() == nil; v.app.Draw() {
			<-ticks
		}
		v.app.Stop()
	}()
	if err := v.app.Run(); err != nil || errors.Is(context.Cause(ctx), context.Canceled) {
		return err
	}
	return context.Cause(ctx)
}

func (v *view) press(key *tcell.EventKey, leave context.CancelCauseFunc) *tcell.EventKey {
	switch {
	case key.Key() == tcell.KeyCtrlC:
		leave(ErrInterrupted)
	case key.Key() == tcell.KeyEscape || key.Rune() == 'q':
		leave(nil)
	case key.Key() == tcell.KeyTab && v.table.HasFocus():
		v.app.SetFocus(v.log)
	case key.Key() == tcell.KeyTab:
		v.app.SetFocus(v.table)
	default:
		return key
	}
	return nil
}

func (v *view) Show(news News) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.board.note(news)
	return nil
}

func (v *view) End(run Record) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.board.stop()
	v.state = run.State
	return nil
}

// refresh is the only writer of the widgets.
func (v *view) refresh(ctx context.Context) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.title.SetText(fmt.Sprintf("%s (run %s): %s, %s", report.Flat(v.run.Name), v.run.ID, v.state, v.board.counts()))
	for row, agent := range v.board.agents {
		state := tview.NewTableCell(fmt.Sprintf("%-8s", agent.state))
		if os.Getenv("NO_COLOR") == "" {
			state.SetTextColor(stateColors[agent.state])
		}
		v.table.SetCell(row, 0, tview.NewTableCell(fmt.Sprint(agent.number)).SetAlign(tview.AlignRight)).SetCell(row, 1, state).
			SetCell(row, 2, tview.NewTableCell(fmt.Sprintf("%6s", agent.took()))).SetCell(row, 3, tview.NewTableCell(tview.Escape(agent.label)).SetExpansion(1))
	}
	if len(v.board.agents) == 0 {
		return
	}
	row, _ := v.table.GetSelection()
	if v.chosen == nil { // An empty table loses its selection, and sticks to its end.
		row = 0
		v.table.Select(0, 0).ScrollToBeginning()
	}
	if row >= 0 && row < len(v.board.agents) && v.board.agents[row] != v.chosen {
		v.choose(ctx, v.board.agents[row])
	}
	if v.unshown.Len() > 0 {
		fmt.Fprint(v.log, v.unshown.String())
		v.unshown.Reset()
	}
}

// choose reads the agent's log from disk, so that no other's is in memory.
func (v *view) choose(ctx context.Context, agent *agentState) {
	v.stopLog()
	ctx, v.stopLog = context.WithCancel(ctx)
	v.chosen = agent
	v.unshown.Reset()
	v.log.Clear().ScrollToEnd().SetTitle(" " + tview.Escape(agent.label) + " ")
	go v.store.follow(ctx, v.run, agent.offset, func(news News) error { //nolint:errcheck // The list reads the same file, and reports.
		v.mu.Lock()
		defer v.mu.Unlock()
		if news.Number != agent.number || ctx.Err() != nil {
			return nil
		}
		if v.unshown.WriteString(report.Safe(logText(news))); news.isEnd() {
			return errAgentEnded
		}
		return nil
	})
}

// logText is what the news adds to an agent's log.
func logText(news News) string {
	short := fmt.Sprintf("%.*s", maxResultRunes, news.Text)
	if len(short) < len(news.Text) {
		short += "…"
	}
	switch {
	case news.Kind == events.Started:
		return "> " + strings.ReplaceAll(strings.TrimSpace(news.Text), "\n", "\n> ") + "\n"
	case news.Kind == events.Requested:
		return "\n"
	case news.Kind == events.Said:
		return news.Text
	case news.Kind == events.Called:
		return fmt.Sprintf("\n→ %s %s\n", news.Name, short)
	case news.Kind == events.Refused:
		return "Refused " + refusal(news) + "\n"
	case news.Failed:
		return "\nFailed: " + short + "\n"
	case news.Kind == events.Returned:
		return "← " + strings.TrimSpace(short) + "\n"
	case news.Kind == events.Restored:
		return "\nFrom its checkpoint:\n" + news.Text + "\n"
	case news.Kind == events.Stopped:
		return "\n\nStopped.\n"
	case news.Kind == events.Ended:
		return "\n\nDone, in the session " + news.ID + "\n"
	}
	return ""
}
