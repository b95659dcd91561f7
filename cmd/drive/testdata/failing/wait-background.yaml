program: printf '\033[48;2;0;0;255mcold'; exec cat
steps:
  - waitFor: {text: cold, background: "#0000ff"}
  - waitFor: {text: cold, background: "#0000fe", timeout: 100ms} # fails: in another style && background: "#0000ff"
