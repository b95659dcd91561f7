permissions: {shell: ask}
steps:
  - queue: {toolCall: {name: shell, input: {command: echo hi}}}
  - submit: Go
  - waitFor: {role: option, label: Allow once, selected: true, focused: true, disabled: false, expanded: false}
  - expectAbsent: {role: button, label: Allow once}
  - expectAbsent: {role: option, label: Allow}
  - expectAbsent: {label: Allow once, id: other}
  - expectAbsent: {label: Allow once, text: Reject}
  - expectAbsent: {label: Allow once, selected: false}
  - expectAbsent: {label: Allow once, focused: false}
  - expectAbsent: {label: Allow once, disabled: true}
  - expectAbsent: {label: Allow once, expanded: true}
  - waitFor: {label: Reject, selected: true, timeout: 100ms} # fails: {label: Reject, selected: true} is not on the screen && {role: option, label: Allow once
