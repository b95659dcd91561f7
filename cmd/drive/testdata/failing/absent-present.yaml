program: printf 'An Error here'; exec cat
steps:
  - expectAbsent: Error # fails: should not be && 1. at x: 3, y: 0, in "An Error here"
