# On a terminal, a workflow shows its agents, and the log of the chosen one as it grows.
program: drive workflow run three; echo "Exit code $?"; read enter; exec drive workflow watch
timeout: 60s
env:
  DRIVE_OPENCODE: ${{ env.DRIVE_OPENCODE }}
  OPENCODE_DISABLE_MODELS_FETCH: "1"
  OPENCODE_DISABLE_FREE_MODELS: "1"
project:
  files:
    opencode.json:
      json:
        model: drive/model
        providers:
          drive:
            package: "@opencode/ai/providers/openai/chat"
            settings: {baseURL: "{env:OPENAI_BASE_URL}", apiKey: drive}
            models: {model: {limit: {context: 128000, output: 16000}}}
    .opencode/workflows/three.yaml: |
      steps:
        - agent: {prompt: First, label: "the [red] one"}
        - agent: {prompt: Second, label: the slow one}
        - agent: {prompt: Third, label: the last one}
steps:
  - queue: Apples.
  - queue: ["Pears, \e[2J", hold: half, and plums., hold: end]
  - waitFor: {regex: '1 done .* the \[red\] one'}
  - waitFor: Apples.
  - click: the slow one
  - waitFor: Pears, \x1b[2J
  - expectAbsent: Apples.
  - release: half
  - waitFor: and plums.
  - waitFor: "running, agents: 1 running, 1 done"
  - press: ctrl+c
  - waitForCancel: {hold: end}
  - waitFor: "three: stopped (agents: 1 done, 1 stopped)."
  - waitFor: Exit code 1
  - press: enter
  - waitFor: Apples.
  - press: down
  - waitFor: and plums.
  - press: q
  - waitForExit: 0
