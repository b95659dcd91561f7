program: read line; echo crashed; exit 3
steps:
  - press: enter
  - waitFor: never # fails: the program ended, with exit code 3 && │crashed
