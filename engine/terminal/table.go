package terminal

// table gives small numbers to values, so that they fit in a vt10x cell.
type table[T comparable] struct {
	ids    map[T]int
	values []T
	free   []int
}

func (t *table[T]) id(value T) int {
	id, known := t.ids[value]
	if known {
		return id
	}
	if last := len(t.free) - 1; last >= 0 {
		id, t.free = t.free[last], t.free[:last]
		t.values[id] = value
	} else {
		id = len(t.values)
		t.values = append(t.values, value)
	}
	if t.ids == nil {
		t.ids = map[T]int{}
	}
	t.ids[value] = id
	return id
}

// keep frees every number that is not marked live.
func (t *table[T]) keep(live []bool) {
	for value, id := range t.ids {
		if !live[id] {
			delete(t.ids, value)
			t.free = append(t.free, id)
		}
	}
}
