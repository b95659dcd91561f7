program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Anyone there?
  - expectRequest
  - waitFor: {text: Yes, timeout: 100ms} # fails: A request is waiting for the model && It says: "Anyone there?"
