program: printf 'took ages'; exec cat
steps:
  - waitFor: took
  - waitFor: {regex: 'took \d+', timeout: 100ms} # fails: text that fits took \d+ is not on the screen
