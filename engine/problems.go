package engine

import (
	"errors"

	"drive/scenario"
)

// place gives an error a position, unless it has one.
func place(pos scenario.Pos, err error) error {
	if err == nil || isPlaced(err) {
		return err
	}
	return pos.Problemf("%v", err)
}

func isPlaced(err error) bool { return errors.As(err, new(*scenario.Problem)) }

// problemsOf flattens an error. A leaf without a position is a problem too, lest a run pass for lack of one.
func problemsOf(err error) (all scenario.Problems) {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok && isPlaced(err) {
		for _, each := range joined.Unwrap() {
			all = append(all, problemsOf(each)...)
		}
		return all
	}
	problem, _ := errors.AsType[*scenario.Problem](place(scenario.Pos{}, err))
	return scenario.Problems{problem}
}
