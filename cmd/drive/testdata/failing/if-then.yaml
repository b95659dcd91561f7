program: printf 'here'; exec cat
steps:
  - if:
      appears: here
      within: 1m
      then:
        - expectAbsent: here # fails: should not be
