steps:
  - submit: "!sleep 2; echo ERR$((1+1))"
  - expectAbsent: ERR2 # fails: ERR2
