package terminal

import "testing"

func TestPaste(t *testing.T) {
	if got := string(Paste("a\r\nb\n\tc", Modes{})); got != "a\rb\r\tc" {
		t.Errorf("plain: %q", got)
	}
	if got := string(Paste("a\x1b\x1b[201~\u009b201~b", Modes{BracketedPaste: true})); got != "\x1b[200~a[201~201~b\x1b[201~" {
		t.Errorf("bracketed: %q", got)
	}
}
