package engine

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"drive/engine/compare"
	"drive/engine/events"
	"drive/engine/opencode"
	"drive/engine/sandbox"
	"drive/engine/verbatim"
)

const (
	// reportKey holds the version of a report's format, and is how a report is recognised.
	reportKey = "driveReport"
	// maxReportedFile is the size above which a report has a file's digest instead of its text.
	maxReportedFile = 64 << 10
)

// transcript is the content of a report's golden.
type transcript struct {
	Version       int            `json:"driveReport"`
	Conversations []conversation `json:"conversations"`
	Files         []changedFile  `json:"files"`
}

type conversation struct {
	Messages  []opencode.Message `json:"messages"`
	Subagents []conversation     `json:"subagents,omitempty"`
}

type changedFile struct {
	sandbox.Change
	Content *string `json:"content,omitempty"`
	SHA256  string  `json:"sha256,omitempty"`
}

// Report compares what has been said and done so far with its golden.
func (b *Branch) Report(ctx context.Context, name string) error {
	path, err := b.goldens.claim(name, ".json")
	if err != nil {
		return err
	}
	if err := b.SettleTurn(ctx, Paused); err != nil {
		return err
	}
	report := transcript{Version: 1}
	if report.Conversations, err = b.conversations(ctx); err != nil {
		return err
	}
	if report.Files, err = b.changedFiles(); err != nil {
		return err
	}
	rewriteStrings(&report, b.scrub)
	sortConversations(report.Conversations)
	content, err := verbatim.File(report)
	if err != nil {
		return err
	}
	file := filepath.Join(b.options.Out, name+".json")
	if err := b.saveFile(events.Report, file, content); err != nil {
		return err
	}
	var outcome error
	if path != "" {
		outcome = compare.JSON(path, content)
	}
	return b.goldens.conclude(b.Pos(), "report", events.Golden{Name: name, Path: path}, content, outcome, "The report now: "+file)
}

func (r *Run) conversations(ctx context.Context) ([]conversation, error) {
	if !r.Plan.UsesOpenCode() {
		return r.exchanges(), nil
	}
	client, err := r.API()
	if err != nil {
		return nil, err
	}
	all, err := client.Conversations(ctx)
	var under func(parent string) []conversation
	under = func(parent string) []conversation {
		children := []conversation{}
		for _, c := range all {
			if c.Parent == parent {
				children = append(children, conversation{c.Messages, under(c.ID)})
			}
		}
		return children
	}
	return under(""), err
}

// exchanges is a program's talk with the model, from the event log.
func (r *Run) exchanges() []conversation {
	var talk conversation
	for _, event := range r.Log.Events() {
		if event.Request != nil {
			talk.Messages = append(talk.Messages, opencode.Message{Role: "user", Text: event.Request.News})
		}
		if reply := event.Reply; reply != nil {
			answer := opencode.Message{Role: "assistant", Text: reply.Text, Reasoning: reply.Reasoning}
			for _, call := range reply.ToolCalls {
				answer.ToolCalls = append(answer.ToolCalls, opencode.ToolCall{Tool: call.Tool, Input: map[string]any{"json": call.Input}, Status: "requested"})
			}
			talk.Messages = append(talk.Messages, answer)
		}
	}
	if talk.Messages == nil {
		return []conversation{}
	}
	return []conversation{talk}
}

// sortConversations orders by content, since sessions that run side by side start in any order.
func sortConversations(all []conversation) {
	for _, c := range all {
		sortConversations(c.Subagents)
	}
	slices.SortStableFunc(all, func(a, b conversation) int {
		first, _ := verbatim.File(a)
		second, _ := verbatim.File(b)
		return bytes.Compare(first, second)
	})
}

// Changes lists how the project differs from its start, but for what OpenCode keeps there. The run must read changes.
func (r *Run) Changes() ([]sandbox.Change, error) {
	now, err := r.Project().Snapshot()
	return slices.DeleteFunc(now.Since(r.before), func(change sandbox.Change) bool {
		return r.Plan.UsesOpenCode() && opencode.Housekeeping(change.Path)
	}), err
}

func (r *Run) changedFiles() ([]changedFile, error) {
	changes, err := r.Changes()
	files := []changedFile{}
	for _, change := range changes {
		file := changedFile{Change: change}
		if content, err := r.Project().Read(change.Path); err == nil && len(content) <= maxReportedFile && utf8.Valid(content) {
			file.Content = new(string(content))
		} else if err == nil {
			file.SHA256 = fmt.Sprintf("%x", sha256.Sum256(content))
		}
		files = append(files, file)
	}
	return files, err
}

// scrub takes from a report's text what differs from run to run.
func (r *Run) scrub(text string) string {
	box := r.host.box
	text = strings.NewReplacer(box.Project, "<project>", box.Home, "<home>", box.Root, "<sandbox>").Replace(r.secrets.hide(text))
	if r.Plan.UsesOpenCode() {
		text = opencode.Scrub(text)
	}
	for _, pattern := range r.Header.Mask {
		text = maskText(pattern, text)
	}
	return text
}

// maskText does to text what compare.Masked does to a screen.
func maskText(pattern *regexp.Regexp, text string) string {
	group := 2 * max(0, pattern.SubexpIndex("mask"))
	for _, match := range slices.Backward(pattern.FindAllStringSubmatchIndex(text, -1)) {
		if from, to := match[group], match[group+1]; from < to {
			text = text[:from] + "<masked>" + text[to:]
		}
	}
	return text
}
