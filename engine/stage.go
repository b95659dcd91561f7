package engine

// Stage is how a run is shown to people.
type Stage struct{}

type stageState struct{}
