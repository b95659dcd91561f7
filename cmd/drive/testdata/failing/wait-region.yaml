program: printf 'left right'; exec cat
steps:
  - waitFor: {text: right, region: {x: 5, width: 5, height: 1}}
  - waitFor: {text: right, region: {x: 6, width: 20, height: 1}, timeout: 100ms} # fails: outside the region, at x: 5, y: 0
