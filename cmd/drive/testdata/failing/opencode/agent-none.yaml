config:
  agents:
    build: {disabled: true}
    plan: {disabled: true}
    general: {disabled: true}
    explore: {disabled: true}
    title: {disabled: true}
    compaction: {disabled: true}
    summary: {disabled: true}
steps:
  - agent: Hi # fails: settings disable every agent
