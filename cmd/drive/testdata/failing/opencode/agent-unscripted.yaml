steps:
  - queue: Hello.
  - agent: First
  - pipeline:
      items: [Second]
      steps:
        - agent: {prompt: "${{ item }}", timeout: 2s} # fails: the agent has not answered && no reply fits it && Second
