# Items run at once: each waits for a file that the next one writes. An empty list gives one.
program: cat
steps:
  - pipeline:
      items: [b, c, a]
      steps:
        - writeFile: {path: "${{ item }}", content: "${{ index }}"}
        - expectFile: a
        - pipeline: {items: [], steps: [sleep: 1h]}
      as: all
  - writeFile: {path: all, content: "${{ all }}"}
  - expectFile: {path: all, content: "[[],[],[]]"}
  - expectFile: {path: a, content: "2"}
