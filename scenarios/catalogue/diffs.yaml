name: Diffs
description: An edit in a narrow terminal and a wide one, and the view of all changes.
opencode: {versions: [2]}
project:
  git: true
  files:
    price.ts: |
      export function price(net: number) {
        return net * 1.19
      }
steps:
  - queue: {toolCall: {name: edit, input: {path: price.ts, oldString: net * 1.19, newString: Math.round(net * 1.2)}}}
  - queue: The price is rounded.
  - submit: Round the price
  - waitFor: The price is rounded.
  - screenshot: unified
  - resize: 180x30
  - screenshot: side-by-side
  - submit: /diff
  - waitFor: All · vs main
  - screenshot: all-changes
