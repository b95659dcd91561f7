program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: {notContains: [secret, brief]} # fails: contains "brief", and should not && "Be brief."
