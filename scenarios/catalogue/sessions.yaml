name: Sessions and tabs
description: Two sessions in tabs, the list of sessions, and the dialog that renames one.
opencode: {versions: [2]}
steps:
  - submit: Plan the trip
  - reply: Pack light.
  - waitForIdle
  - press: ctrl+r
  - waitFor: Rename session
  - screenshot: rename
  - press: [ctrl+u]
  - submit: The trip
  - waitForGone: Rename session
  - submit: /new
  - waitFor: Ask anything
  - screenshot: new-tab
  - submit: Fix the bike
  - reply: Oil the chain.
  - waitFor: Oil the chain.
  - screenshot: two-tabs
  - submit: /sessions
  - waitFor: Sessions
  - screenshot: list
  - press: esc
  - click: The trip
  - waitFor: Pack light.
