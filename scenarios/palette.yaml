name: Opens the command palette
description: Keys open, filter and close a dialog.
steps:
  - press: ctrl+p
  - waitFor: Commands
  - type: theme
  - waitFor: Switch theme
  - screenshot: filtered
  - press: esc
  - waitForGone: Switch theme
