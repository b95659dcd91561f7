program: printf 'here'; exec cat
steps:
  - if: # fails: the region lies outside the screen
      appears: {text: here, region: {x: 100, width: 1, height: 1}}
      else: [press: enter]
