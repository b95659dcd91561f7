name: Gives the prompt box the focus
opencode: {versions: [2]}
steps:
  - focus: {text: Ask anything, in: prompt}
  - type: Typed here
  - waitFor: {text: Typed here, in: prompt}
