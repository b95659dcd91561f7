program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - reply: Hi
  - expectRequests: {count: {max: 0}} # fails: is 1, and should be at most 0
