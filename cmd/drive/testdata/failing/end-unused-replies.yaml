program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - queue: {reply: Bye, when: Goodbye} # fails: no request fitted its "when"
  - queue: {reply: Hi, times: 2} # fails: only 1 of 2 times
  - queue: Spare # fails: never asked for
  - submit: Hello
  - waitFor: done with Hello
