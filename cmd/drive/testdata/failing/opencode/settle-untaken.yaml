launch: manual
steps:
  - succeed: built # fails: no call has been taken yet
