name: Survives a restart of the server
description: An open call is cancelled, and the conversation and the tools are kept.
opencode: {versions: [2]}
tools:
  - {name: deploy, description: Deploys the project}
steps:
  - queue: {toolCall: deploy}
  - submit: Deploy
  - take: deploy
  - server: kill
  - waitForCancel
  - screenshot: lost
  - serve: Back again.
  - server: start
  - waitForIdle
  - submit: Are you there?
  - expectRequest: {when: "Are you there?", tools: [deploy]}
  - waitForIdle
  - server: restart
  - expectMessages: {user: [Deploy, "Are you there?"]}
