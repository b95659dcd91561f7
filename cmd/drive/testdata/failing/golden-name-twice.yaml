program: printf 'still'; exec cat
viewport: 20x5
steps:
  - repeat:
      times: 1
      steps:
        - report: round-${{ index }} # fails: has no golden yet
  - report: round-0 # fails: already used the name "round-0"
