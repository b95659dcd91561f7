name: Goes on after a restart between turns
tags: [v1]
steps:
  - submit: Remember the number 7
  - reply: Noted.
  - waitForIdle
  - server: restart
  - submit: Which number was it?
  - reply: It was seven.
  - waitFor: It was seven.
  - expectRequest: {when: "Which number was it?", contains: Remember the number 7}
