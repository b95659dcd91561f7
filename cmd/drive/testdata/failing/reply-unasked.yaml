program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - reply: {reply: Hi, timeout: 100ms} # fails: no request has asked for this reply
