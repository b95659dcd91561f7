package sandbox

import (
	"os"
	"path/filepath"
)

// Env is the whole environment of a sandboxed process. Of the caller's it has
// only PATH. Without internet it names a proxy that refuses every other host.
func (s *Sandbox) Env(internet bool) []string {
	env := []string{
		string(s.mark),
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + s.Home,
		"TMPDIR=" + s.temp(),
		"XDG_CONFIG_HOME=" + filepath.Join(s.Home, ".config"),
		"XDG_CACHE_HOME=" + filepath.Join(s.Home, ".cache"),
		"XDG_DATA_HOME=" + filepath.Join(s.Home, ".local", "share"),
		"XDG_STATE_HOME=" + filepath.Join(s.Home, ".local", "state"),
		"USER=drive", "LOGNAME=drive", "LANG=C.UTF-8", "TZ=UTC",
		"TERM=xterm-256color", "COLORTERM=truecolor",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(s.Home),
	}
	if internet {
		return env
	}
	const loopback = "127.0.0.1,localhost,::1"
	proxy := s.guard.url
	return append(env,
		"HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "NO_PROXY="+loopback,
		"http_proxy="+proxy, "https_proxy="+proxy, "no_proxy="+loopback,
		// Without it, an install waits for more than a minute on the refused registry.
		"npm_config_offline=true")
}

// RefusedHosts lists, sorted, the hosts that a process asked the proxy for.
func (s *Sandbox) RefusedHosts() []string { return s.guard.refused() }
