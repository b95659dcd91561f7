name: Follows the mouse
opencode: {versions: [2], compatibility: required}
permissions: {shell: ask}
steps:
  - queue:
      - text: Select these words.
      - toolCall: {name: shell, input: {command: echo hi}}
  - queue: Done.
  - submit: Go
  - waitFor: {role: dialog, expanded: false}
  - waitFor: {role: option, disabled: false, count: 3}
  - hover: {role: option, nth: 3}
  - waitFor: {role: option, label: Reject, focused: true}
  - click: {role: option, text: once, x: 1}
  - waitFor: {regex: 'Done\.$', region: {y: 2, width: 100, height: 20}}
  - hover: {text: Select these words., x: 0}
  - mouse: down
  - mouse: {action: move, x: 10}
  - screenshot: {name: selection, region: {y: 5, width: 40, height: 3}}
  - mouse: up
