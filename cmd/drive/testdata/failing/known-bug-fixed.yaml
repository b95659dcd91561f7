program: printf 'fine'; exec cat
expectFailure: {reason: It was broken., contains: not on the screen} # fails: the scenario passed, though it was expected to fail
steps:
  - waitFor: fine
