steps:
  - type: Not sent yet
  - waitFor: {text: Not sent yet, in: prompt}
  - expectAbsent: {text: Simulated Model, in: prompt}
  - waitFor: {text: Not sent yet, timeout: 100ms} # fails: only in the prompt box && add "in: prompt"
