program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - serve: Hi
  - submit: Hello
  - expectRequests: 1 # fails: at the end of the scenario && is 2, and should be 1
  - expectRequests: {notContains: secret} # fails: at the end of the scenario && request 2 contains "secret"
  - submit: A secret
  - waitFor: done with A secret
