name: The palette and other dialogs
description: Commands, slash commands, files by @, models, themes and shell mode.
opencode: {versions: [2]}
project:
  files:
    notes.txt: Buy milk.
steps:
  - press: ctrl+p
  - waitFor: Commands
  - screenshot: palette
  - press: esc
  - type: /
  - waitFor: /agents
  - screenshot: slash-commands
  - press: [backspace]
  - type: "@notes"
  - waitFor: notes.txt
  - screenshot: files
  - press: [esc, ctrl+c]
  - submit: /models
  - waitFor: Select model
  - screenshot: models
  - press: esc
  - submit: /themes
  - waitFor: Themes
  - screenshot: themes
  - press: esc
  - type: "!"
  - waitFor: Run a command
  - screenshot: shell-mode
