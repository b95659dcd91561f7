name: Delegates to a subagent
tags: [v1]
steps:
  - serve: {when: {subagent: true}, reply: Seven files.}
  - queue:
      when: {subagent: false}
      toolCall:
        name: subagent
        input: {agent: general, description: Count files, prompt: Count the files}
  - queue: {when: {regex: Seven \w+}, reply: The count is in.}
  - submit: Delegate this
  - waitFor: The count is in.
  - expectRequests: {count: 1, when: {subagent: true}, notContains: Delegate this}
  - screenshot: done
  - report
