name: Reuses steps
vars: {subject: sheep}
steps:
  - repeat:
      times: 2
      steps:
        - include:
            file: _ask.yaml
            vars:
              question: Count ${{ subject }} ${{ index }}
              answer: That makes ${{ index }}.
  - if:
      appears: Permission required
      then:
        - click: Reject
      else:
        - expectMessages: {user: [Count sheep 0, Count sheep 1]}
