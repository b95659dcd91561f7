package steps

import (
	"cmp"
	"errors"
	"fmt"
)

// count is an exact number or a range.
type count struct {
	Exactly *int `opt:"exactly,shortonly" min:"0" doc:"The exact number."`
	Min     *int `opt:"min" min:"0" doc:"At least so many."`
	Max     *int `opt:"max" min:"0" doc:"At most so many."`
}

func (c count) Validate() error {
	if c == (count{}) {
		return errors.New("give a number, or min, max or both")
	}
	if c.Min != nil && c.Max != nil && *c.Min > *c.Max {
		return errors.New("min is more than max, so no number fits. Swap them")
	}
	return nil
}

func (c count) tooFew(n int) bool {
	least := cmp.Or(c.Exactly, c.Min)
	return least != nil && n < *least
}
func (c count) tooMany(n int) bool { most := cmp.Or(c.Exactly, c.Max); return most != nil && n > *most }

func (c count) String() string {
	switch {
	case c.Exactly != nil:
		return fmt.Sprint(*c.Exactly)
	case c.Max == nil:
		return fmt.Sprintf("at least %d", *c.Min)
	case c.Min == nil:
		return fmt.Sprintf("at most %d", *c.Max)
	}
	return fmt.Sprintf("%d to %d", *c.Min, *c.Max)
}
