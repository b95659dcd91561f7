description: A command typed after ! is work, unless it goes into the background.
steps:
  - submit: "!sleep 600 >/dev/null 2>&1 &"
  - waitForIdle
  - submit: "!sleep 1"
  - waitForIdle
  - expectAbsent: "1 shell"
