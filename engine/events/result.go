package events

// Status is how a scenario ended.
type Status string

// The ways in which a scenario can end.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	// Flaky passed only on a retry.
	Flaky Status = "flaky"
	// KnownFailure failed as its expectFailure says.
	KnownFailure Status = "known-failure"
	Skipped      Status = "skipped"
	// Interrupted was stopped, or never started, because drive was told to stop.
	Interrupted Status = "interrupted"
)

// FailsRun reports whether a scenario that ended so makes drive exit with 1.
func (s Status) FailsRun() bool { return s == Failed || s == Interrupted }

// Result is one run of one scenario.
type Result struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	File        string   `json:"file"`
	// Variant is the matrix combination, such as "size=60x20,theme=nord".
	Variant string `json:"variant,omitempty"`
	Status  Status `json:"status"`
	// Reason says why it was skipped, or why it is known to fail.
	Reason string `json:"reason,omitempty"`
	// Duration is in milliseconds.
	Duration int64     `json:"durationMs"`
	Failures []Failure `json:"failures,omitempty"`
	// Rerun is the shell command that runs this scenario alone.
	Rerun string `json:"rerun,omitempty"`
	// Compatibility is nil for a program, and if nothing was launched.
	Compatibility *Compatibility `json:"compatibility,omitempty"`
	RefusedHosts  []string       `json:"refusedHosts,omitempty"`
	Artifacts     []Artifact     `json:"artifacts,omitempty"`
	Events        []Event        `json:"events,omitempty"`
	// Earlier are the failed attempts before this one.
	Earlier []Result `json:"earlier,omitempty"`
}

// Failure is one thing that went wrong.
type Failure struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Summary is one line. Text is the whole message, position and excerpt included.
	Summary string `json:"summary"`
	Text    string `json:"text"`
}

// Compatibility is which OpenCode ran, and whether its semantic socket was negotiated.
type Compatibility struct {
	Version   string `json:"version"`
	Semantics bool   `json:"semantics"`
}

// ArtifactKind is what a file that a run left behind holds.
type ArtifactKind string

// The kinds of artifact.
const (
	Screenshot ArtifactKind = "screenshot"
	Expected   ArtifactKind = "expected"
	Difference ArtifactKind = "difference"
	Report     ArtifactKind = "report"
	LogFile    ArtifactKind = "log"
	Recording  ArtifactKind = "recording"
	Video      ArtifactKind = "video"
	Sandbox    ArtifactKind = "sandbox"
)

// Artifact is a file or folder that a run left behind.
type Artifact struct {
	Kind ArtifactKind `json:"kind"`
	Path string       `json:"path"`
}
