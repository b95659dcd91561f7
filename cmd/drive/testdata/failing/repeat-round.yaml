program: printf 'round 2'; exec cat
steps:
  - repeat:
      times: 3
      steps:
        - expectAbsent: round ${{ index }} # fails: "round 2" is on the screen
