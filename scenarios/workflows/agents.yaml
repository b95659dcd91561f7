name: Agents get the tools, sessions and time that their steps give them
tags: [v1]
permissions: {shell: ask}
config:
  agent:
    critic: {prompt: You find fault., mode: primary}
env: {GREETING: Hello}
tools:
  - name: echo
    description: Says its input back
    inputSchema: {type: object, properties: {text: {type: string}}}
    run: printf '%s ' "$GREETING"; cat
  - {name: broken, description: Never works, run: echo no disk >&2; exit 3}
steps:
  # An answer is never expanded again, and reaches a command only on standard input.
  - queue: $${{ project }} $(touch hacked)
  - agent: {prompt: Say something odd, tools: [], session: talk, agent: critic, model: drive/model, as: odd}
  - expectRequest: {noTools: true, system: You find fault.}
  - queue: [{toolCall: {name: echo, input: {text: "${{ odd }}"}}}, toolCall: broken]
  - queue: Said.
  - agent: {prompt: Say it back, tools: [echo, broken, edit], session: talk}
  - expectRequest: {contains: Say something odd, system: You find fault., tools: [echo, edit, write], noTools: [read, shell]}
  - expectRequest: {contains: ['Hello {"text":"$${{ project }} $(touch hacked)"}', exit status 3, no disk]}
  - expectFile: {path: hacked, exists: false}

  # Without "tools", whatever would ask is refused, and the turn goes on.
  - queue:
      - toolCall: {name: shell, input: {command: touch one, description: One}}
      - toolCall: {name: shell, input: {command: touch two, description: Two}}
  - queue: {toolCall: {name: question, input: {questions: [{question: "Which?", header: Pick, options: [{label: A, description: a}]}]}}}
  - queue: {toolCall: {name: subagent, input: {agent: general, description: Help, prompt: Make three}}}
  - queue: {toolCall: {name: shell, input: {command: touch three, description: Three}}}
  - queue: I may not.
  - queue: Nothing was made.
  - agent: {prompt: "Make files (resuming: ${{ resuming }})", as: made}
  - expectRequest: {contains: "resuming: false", notContains: Say something odd, tools: [shell, read]}
  - expectRequest: {contains: Nobody is there to ask}
  - expectFile: {path: one, exists: false}
  - expectFile: {path: two, exists: false}
  - expectFile: {path: three, exists: false}

  - queue: Noted.
  - agent: {prompt: Remember that, session: "${{ session }}"}
  - expectRequest: {when: Remember that, contains: Nothing was made.}

  # Each failure takes its item's place. One at a time, so that the time limit is the slow agent's alone.
  - serve: {when: Slow, hold: stuck}
  - serve: {when: Wordy, reply: Not JSON at all}
  - serve: {when: That answer is not JSON, reply: '{"n": "one"}'}
  - serve: {when: Filtered, reply: ["{}", finish: content-filter]}
  - serve: {when: Fine, reply: '{"n": 12345678901234567890}'}
  - pipeline:
      items: [{prompt: Wordy, limit: 30s}, {prompt: Filtered, limit: 30s}, {prompt: Fine, limit: 30s}, {prompt: Slow, limit: 2s}]
      concurrency: 1
      as: all
      steps:
        - agent:
            prompt: ${{ item.prompt }}
            schema: {type: object, properties: {n: {type: integer}}}
            timeout: ${{ item.limit }}
  - waitForCancel: {hold: stuck}
  - writeFile: {path: all.txt, content: "${{ made }} ${{ all }}"}
  - expectFile:
      path: all.txt
      contains:
        - 'Nothing was made. [{"__error":"the agent was asked twice, and its answer still does not fit the schema: n: expected integer'
        - '"},{"n":12345678901234567890},{"__error":"waited 2s, but the agent has not answered, so it was interrupted.'
