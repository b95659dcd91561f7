program: printf 'fine'; exec cat
expectFailure: {reason: It was broken., contains: not on the screen} # fails: may be another bug
steps:
  - expectAbsent: fine # fails: should not be
