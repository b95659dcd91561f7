package workflow

import (
	"fmt"
	"io"
	"os"
	"strings"

	"drive/engine/events"
	"drive/engine/report"
)

// Lines shows a line whenever an agent starts, is refused something or ends.
type Lines struct {
	Out io.Writer
	// OnlyTrouble leaves out all but refusals and failures.
	OnlyTrouble bool
	board       board
}

// Show prints the news, if it is worth a line.
func (l *Lines) Show(news News) error {
	agent := l.board.note(news)
	var line string
	switch {
	case agent == nil:
		return nil
	case news.Kind == events.Refused:
		line = "refused " + report.Flat(refusal(news))
	case news.isEnd() && news.Failed:
		line = "failed: " + report.Flat(news.Text)
	case l.OnlyTrouble || news.Kind != events.Started && !news.isEnd():
		return nil
	case news.Kind == events.Ended:
		line = "done in " + agent.took()
	default:
		line = string(news.Kind)
	}
	return l.print(fmt.Sprintf("agent %d (%s) %s\n", agent.number, agent.label, line))
}

func (l *Lines) print(text string) error {
	_, err := io.WriteString(l.Out, report.Message(text, os.Getenv))
	return err
}

func refusal(news News) string {
	if news.Name == "" {
		return "an answer to: " + news.Text
	}
	return fmt.Sprintf("permission for %s: %s", news.Name, news.Text)
}

// End sums the run up.
func (l *Lines) End(run Record) error {
	l.board.stop()
	text := fmt.Sprintf("%s: %s (%s).\n", report.Flat(run.Name), run.State, l.board.counts())
	if run.Error != "" {
		text = run.Error + "\n" + text
	}
	if run.State != Done || strings.Contains(l.board.counts(), string(Failed)) {
		text += fmt.Sprintf("To do what is missing: drive workflow resume %s\n", run.ID)
	}
	return l.print(text)
}
