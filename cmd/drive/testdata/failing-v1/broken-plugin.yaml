project:
  files:
    .opencode/plugins/broken.js: "export default {" # fails: OpenCode could not load && broken.js
steps:
  - waitForIdle
