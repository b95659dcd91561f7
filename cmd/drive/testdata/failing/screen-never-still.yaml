program: i=0; while :; do echo $((i += 1)); done
steps:
  - waitFor: {regex: '\d'}
  - screenshot: {timeout: 300ms} # fails: waited 300ms
