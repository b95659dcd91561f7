package opencode

import "fmt"

func LoggedProblems(log fmt.Stringer) []string { return nil }
