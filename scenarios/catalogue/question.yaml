name: A question for the user
description: The model offers choices, and gets the one that is clicked. A second question is dismissed.
opencode: {versions: [2]}
vars:
  colour:
    questions:
      - question: Which colour do you want?
        header: Colour
        options:
          - {label: Red, description: Warm and loud}
          - {label: Blue, description: Cool and calm}
steps:
  - queue: {toolCall: {name: question, input: "${{ colour }}"}}
  - queue: {when: Blue, reply: Blue it is.}
  - submit: Pick a colour with me
  - waitFor: Cool and calm
  - screenshot: asking
  - click: Blue
  - waitFor: Blue it is.
  - screenshot: answered
  - queue: {toolCall: {name: question, input: "${{ colour }}"}}
  - submit: Ask again
  - waitFor: Cool and calm
  - press: esc
  - waitForGone: Cool and calm
  - screenshot: dismissed
