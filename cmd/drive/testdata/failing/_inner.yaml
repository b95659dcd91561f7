steps:
  - expectAbsent: ${{ word }} # fails: "here" is on the screen && included from testdata/failing/_outer.yaml:2 && included from testdata/failing/include-chain.yaml:3
