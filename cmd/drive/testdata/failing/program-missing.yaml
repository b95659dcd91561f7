name: No such program
program: [no-such-program] # fails: there is no program called "no-such-program"
steps:
  - waitFor: anything
