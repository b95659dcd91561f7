package scenario

// report gathers the problems of one load, and counts its work against MaxExpansion.
type report struct {
	problems Problems
	seen     map[Problem]bool
	failures int // grows with each problem, listed or not
	spent    int
}

func (r *report) addf(pos Pos, format string, args ...any) { r.add(pos.Problemf(format, args...)) }

func (r *report) add(p *Problem) {
	r.failures++
	// A line that the scan had to mend has its message, and its columns have moved.
	if r.stopped() || r.seen[*p] || p.Pos.source != nil && p.Pos.source.mended[p.Pos.Line] {
		return
	}
	if r.seen == nil {
		r.seen = map[Problem]bool{}
	}
	r.seen[*p] = true
	if len(r.problems) == MaxProblems {
		p = p.Pos.Problemf("there are more than %d mistakes, so checking stops here. Mend the others and check again.", MaxProblems)
	}
	r.problems = append(r.problems, p)
}

// stopped reports whether a limit has ended the work.
func (r *report) stopped() bool { return r.spent > MaxExpansion || len(r.problems) > MaxProblems }

// spend counts bytes of work, and reports whether the work may go on.
func (r *report) spend(pos Pos, bytes int) bool {
	if !r.stopped() && r.spent+bytes > MaxExpansion {
		r.addf(pos, "with its ${{ }}, includes and matrix written out, the scenario grows past the limit of %d MB here. Make it smaller, or split it.", MaxExpansion>>20)
	}
	r.spent += bytes
	return !r.stopped()
}

func (r *report) err() error {
	if len(r.problems) == 0 {
		return nil
	}
	return r.problems.Sorted()
}
