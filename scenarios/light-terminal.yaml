name: Follows a light terminal
description: OpenCode picks its light colours when the terminal has a light background.
terminal: {background: light}
viewport: 80x24
steps:
  - queue: Easy on the eyes.
  - submit: Hello
  - waitFor: {text: Easy on the eyes., color: "#1a1a1a", background: "#ffffff"}
  - screenshot: answer
