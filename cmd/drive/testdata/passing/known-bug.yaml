program: printf 'Error'; exec cat
expectFailure: {reason: It shows an error., contains: should not be}
steps:
  - expectAbsent: Error
