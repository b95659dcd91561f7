program: printf 'here'; exec cat
steps:
  - if:
      appears: elsewhere
      else:
        - expectAbsent: here # fails: should not be
