name: Scrolls and resizes
tags: [v1]
viewport: 80x20
steps:
  - queue: "First line.\n\n2\n\n3\n\n4\n\n5\n\n6\n\n7\n\n8\n\n9\n\nThe last line is long enough to wrap when the terminal is narrow."
  - submit: Count
  - waitFor: The last line
  - expectAbsent: First line.
  - scroll: {direction: up, times: 10}
  - waitFor: First line.
  - mouse: {action: scroll, direction: down, x: 10, y: 5}
  - resize: 50x40
  - waitFor: The last line is long enough to wrap when the terminal is narrow.
  - screenshot: narrow
