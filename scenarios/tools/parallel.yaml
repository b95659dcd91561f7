name: Settles parallel calls in any order
tags: [v1]
tools:
  - shell
  - name: lookup
    description: Finds a value
    inputSchema:
      type: object
      properties: {query: {type: string}, limit: {type: number}}
      required: [query]
steps:
  - queue:
      - toolCall: {id: build, name: shell, input: {command: make}}
      - toolCall: {id: find, name: lookup, input: {query: meaning}}
  - queue: Both are back.
  - submit: Do two things
  - take: {call: find, as: question}
  - take: build
  - progress: compiling 3 of 7
  - screenshot: running
  - progress: linking
  - waitForGone: compiling 3 of 7
  - waitFor: linking
  - succeed: {call: find, output: "The ${{ question.input.query }} is 42"}
  - succeed: {call: build, output: linker error, exit: 2}
  - waitFor: Both are back.
  - expectRequest: {when: The meaning is 42, contains: linker error, notContains: compiling}
  - report
