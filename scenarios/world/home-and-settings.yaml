name: Reads the home folder and layered settings
description: config wins over the project's own file, which wins over the home folder's.
opencode: {versions: [2]}
env: {GREETING: hello from the scenario}
home:
  files:
    .config/opencode/AGENTS.md: Be brief.
    .config/opencode/opencode.json:
      json: {commands: {wave: {template: Wave from home}}}
project:
  files:
    opencode.jsonc: |
      {
        // The scenario's config overrides the first, and leaves the second.
        "default_agent": "plan",
        "commands": {"greet": {"template": "Greet from the project"}},
      }
config:
  default_agent: build
  providers: {drive: {models: {model: {name: Tiny Model}}}}
steps:
  - waitFor: Build · Tiny Model
  - writeFile: {path: later.txt, content: written by a step}
  - queue:
      - toolCall: {name: shell, input: {command: "echo $GREETING > ~/greeting; cat later.txt; pwd"}}
  - queue: Done.
  - submit: Go
  - expectRequest: {system: Be brief.}
  - expectFile: {path: greeting, home: true, content: "hello from the scenario\n"}
  - api: {path: /api/command, select: data, contains: {name: wave}}
  - api: {path: /api/command, select: data, contains: {name: greet}}
  - screenshot: done
