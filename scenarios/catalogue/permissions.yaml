name: Permissions
description: The dialogs for an edit, a web page and a file outside the project, which is rejected.
opencode: {versions: [2]}
permissions: {edit: ask, webfetch: ask, external_directory: ask}
tools: [webfetch]
project:
  files:
    notes.txt: "Buy milk.\n"
steps:
  - queue: {toolCall: {name: edit, input: {path: notes.txt, oldString: milk, newString: bread}}}
  - queue: {toolCall: {name: webfetch, input: {url: "https://example.com/bread"}}}
  - queue: {toolCall: {name: read, input: {path: /etc/passwd}}}
  - submit: Find a recipe
  - waitFor: Permission required
  - screenshot: edit
  - press: ctrl+f
  - screenshot: edit-fullscreen
  - click: Allow once
  - waitFor: https://example.com/bread
  - screenshot: webfetch
  - click: Allow once
  - take: webfetch
  - succeed: Flour, water, salt.
  - waitFor: /etc
  - screenshot: outside-the-project
  - click: Reject
  - waitForGone: Permission required
  - screenshot: rejected
