name: Opens the command palette
description: Keys open, filter and close a dialog.
tags: [v1]
steps:
  - press: ctrl+p
  - waitFor: Commands
  - type: theme
  - waitFor: Switch theme
  - screenshot: filtered
  - press: esc
  - waitForGone: Switch theme
