package report

// Message is text from outside a result, such as a mistake in a file, made fit for the console.
func Message(text string, getenv func(string) string) string {
	if getenv("GITHUB_ACTIONS") == "true" {
		return defuse(Safe(text))
	}
	return Safe(text)
}
