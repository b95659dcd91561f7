program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: {noTools: true} # fails: should offer none
