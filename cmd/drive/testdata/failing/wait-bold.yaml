program: printf 'plain'; exec cat
steps:
  - waitFor: {text: plain, bold: false}
  - waitFor: {text: plain, bold: true, timeout: 100ms} # fails: in another style && bold: false
