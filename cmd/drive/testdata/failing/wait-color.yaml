program: printf '\033[38;2;255;136;0mwarm\033[0m ish'; exec cat
steps:
  - waitFor: {text: warm, color: "#ff8800"}
  - waitFor: ish
  - waitFor: {text: warm ish, color: "#ff8800", timeout: 100ms} # fails: in another style
