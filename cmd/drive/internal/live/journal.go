package live

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"drive/engine"
	"drive/engine/model"
	"drive/engine/opencode"
	"drive/engine/terminal"
	"drive/scenario"
)

const (
	// StockAnswer is what the model says when nothing is queued.
	StockAnswer = "This is a simulated answer."
	// maxEntries bounds a journal, as scenario.MaxFileSize does its text.
	maxEntries = 10_000
	// countless stands for the prompts of a step that may hold any number of them.
	countless = 1 << 20
)

// entry is one step of a journal.
type entry struct {
	node *yaml.Node
	// shaped, if set, is the same reply without names that stand for its parts.
	shaped *yaml.Node
	// dir is where its paths start from.
	dir string
	// began and done are when it was under way. A wait that the journal adds has the time of the moment that it leads to.
	began, done time.Time
	// deeds are the steps that were done inside it, if it has any.
	deeds []*deed
	// checks are those that it left for a scenario's end, and rules the replies that it left in the queue.
	checks []func() error
	rules  []*model.Rule
	// reply is what it scripts, if it is a "queue", a "reply" or a "serve".
	reply *model.Rule
	// jobs are the ids of those that it is the first to wait for, if it is a "waitForJobs".
	jobs []string
	// asked is the number of the request that it waits for, if it is an "expectRequests" of the journal's own.
	asked int
	// unseen is the number of the first request that the journal did not know of when it wrote it, if it is one of its waits.
	unseen int
	// sends is the prompt, if it is the Enter after one.
	sends string
	// took is the id of the call, if it is a "take".
	took string
	// answers is set if it scripts the model.
	answers bool
	// forJob is set if a draft has added it, to place the end of something that is held.
	forJob bool
	// midway is set if it is an input that came while a command or a reply was moving on.
	midway bool
	// typing is set if it is text that more typing adds to, and keys if it is keys that more presses do.
	typing *typing
	keys   []terminal.Key
}

// at gives the entry a time, and returns it.
func (e *entry) at(moment time.Time) *entry {
	e.began, e.done = moment, moment
	return e
}

// finishBy has the entry be done by then at the latest.
func (e *entry) finishBy(moment time.Time) {
	if e.done.After(moment) {
		e.done = moment
	}
}

func (e *entry) clone() *entry {
	c := *e
	c.node = clone(e.node)
	return &c
}

// journal is what was done in a session, as the steps that would do it again.
// It gives the stock answers too, so that each has its place among them. It is safe for concurrent use.
type journal struct {
	mu      sync.Mutex
	run     *engine.Run
	entries []*entry
	bytes   int
	// overflowed is set once there was too much to keep.
	overflowed bool
	// secrets has the variable that each value was read from.
	secrets map[string]string
	// stock is set while stock answers are allowed, and byPerson if they never are.
	stock, byPerson bool

	// stirred is set from a step that may set something going, until one that waits for its end.
	stirred bool
	// said is the model's last answer, until a step waits for it.
	said string
	tally
	// before is the screen at the last input.
	before *terminal.Screen
	size   terminal.Size
	hand   hand
	late   late
	// work is how long OpenCode has worked since it last rested, and longestWork the most that this has been.
	work, longestWork time.Duration
	// ends are those of the jobs, and lastNotice is when OpenCode last had something of its own to tell the model.
	ends       []*jobEnd
	lastNotice time.Time
	// commands are those that were typed after "!" until then.
	commands []opencode.TypedCommand
	// gaps say what was done and is not among the entries.
	gaps []string
}

func newJournal(byPerson bool) *journal {
	return &journal{secrets: map[string]string{}, byPerson: byPerson}
}

func (j *journal) begin(run *engine.Run) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.run, j.size = run, terminal.Size(run.Header.Viewport)
	go run.WatchWork(j.worked, j.rested)
	go run.WatchNotices(j.noteNotice)
}

func (j *journal) worked(more time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.work += more
	j.longestWork = max(j.longestWork, j.work)
}

func (j *journal) rested() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.work = 0
}

func (j *journal) noteGap(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.gap(text)
}

func (j *journal) gap(text string) {
	if !slices.Contains(j.gaps, text) {
		j.gaps = append(j.gaps, text)
	}
}

// disown is for the requests of a step that is left out, which are all but the first so many.
func (j *journal) disown(asked int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, request := range j.run.Model.Requests() {
		if request.Number > asked {
			j.strays = append(j.strays, stray{request.Number, j.run.Model.ReplyTo(request)})
			j.prompts++
		}
	}
}

func (j *journal) noteSecret(name, value string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.secrets[value] = name; j.run != nil {
		j.run.AddSecret(value)
	}
}

func (j *journal) add(e *entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.append(e)
	j.prompted = j.prompted || verbOf(e.node) == "submit"
	if verbOf(e.node) == "waitForJobs" {
		j.passJobs(e, j.endedJobs())
	}
	if is(verbOf(e.node), "openTui", "useTui", "closeTui") {
		j.late = late{}
	}
	if t := j.run.Current(); t != nil && is(verbOf(e.node), "resize", "openTui", "useTui", "closeTui", "include", "repeat", "if") {
		j.size = t.Screen().Size
	}
}

func (j *journal) append(e *entry) {
	switch verb := verbOf(e.node); {
	case is(verb, "waitForIdle", "screenshot", "report", "waitForExit", "openTui", "closeTui"):
		j.stirred, j.said, j.work = false, "", 0
	case verb == "waitFor":
		if last := j.last(); j.said == "" && last != nil && slices.Equal(encode(last.node), encode(e.node)) {
			return
		}
		j.said = ""
	case is(verb, "include", "repeat", "if", "pipeline", "agent"):
		j.stirred, j.prompts = true, j.prompts+countless
	case !waits(verb) && !is(verb, "queue", "serve"):
		if j.stirred = true; verb != "type" && (verb != "press" || mentions(e.node, "enter")) {
			j.prompts++
		}
	}
	j.insert(len(j.entries), e)
}

func (j *journal) insert(at int, e *entry) {
	e.done = cmp.Or(e.done, time.Now())
	e.began = cmp.Or(e.began, e.done)
	j.entries = slices.Insert(j.entries, at, e)
	j.spend(len(encode(e.node)))
}

func (j *journal) spend(bytes int) {
	if j.bytes += bytes; j.overflowed || j.bytes > scenario.MaxFileSize || len(j.entries) > maxEntries {
		j.entries, j.overflowed = nil, true
	}
}

func (j *journal) last() *entry {
	if len(j.entries) == 0 {
		return nil
	}
	return j.entries[len(j.entries)-1]
}

func (j *journal) allowStock(allowed bool) {
	j.mu.Lock()
	j.stock = allowed && !j.byPerson
	j.mu.Unlock()
	j.answer()
}

// answer gives each waiting request the stock answer, if that is allowed.
func (j *journal) answer() {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, request := range j.run.Model.Waiting() {
		if rule := (&model.Rule{Parts: []model.Part{model.Text{Text: StockAnswer}}}); j.stock && j.run.Model.Answer(request, rule) {
			value := literal(StockAnswer)
			if when := j.unserved(request); when != "" {
				value = flow("when", literal(when), "reply", value)
			}
			j.answered(&entry{node: step("queue", value), rules: []*model.Rule{rule}, reply: rule}, StockAnswer)
		}
	}
}

// unserved is the "when" that keeps a reply to the request from those that "serve" answers, if there are any.
func (j *journal) unserved(request *model.Request) string {
	if !j.run.Model.Serves() {
		return ""
	}
	others := slices.DeleteFunc(slices.Clone(j.run.Model.Requests()), func(r *model.Request) bool { return r == request })
	return cmp.Or(telling(request, others, false), opening(request.News()))
}

// opening is the gist of the longest stretch in a text's first line that has none of OpenCode's ids.
func opening(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return gist(slices.MaxFunc(opencode.BetweenIDs(line), func(a, b string) int { return len(a) - len(b) }))
}

// gist is the start of a text.
func gist(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if runes := []rune(line); len(runes) > 60 {
		line = string(runes[:60])
		line = line[:max(strings.LastIndexByte(line, ' '), 0)] // No half of a word, or of a secret.
	}
	return strings.TrimSpace(line)
}

// answered puts a reply after all earlier ones, and before the prompt that asked for it if that comes later.
// No wait that follows the prompt can then be kept waiting by it. It stays behind a "waitForJobs", which is there to delay it.
func (j *journal) answered(e *entry, said string) {
	at := len(j.entries)
	for at > 0 && !j.entries[at-1].answers && verbOf(j.entries[at-1].node) != "waitForJobs" {
		if at--; verbOf(j.entries[at].node) == "submit" || slices.Equal(j.entries[at].keys, []terminal.Key{{Name: "enter"}}) {
			break
		}
	}
	e.answers, j.said, j.stirred = true, said, true
	j.insert(at, e)
}
