description: Pictures one controlled tool while it runs, after it has succeeded, and after it has failed.
steps:
  - queue: {toolCall: {name: "${{ tool }}", input: "${{ input }}"}}
  - queue: That worked.
  - submit: Use ${{ tool }}
  - take: ${{ tool }}
  - screenshot: running
  - succeed: ${{ output }}
  - waitFor: That worked.
  - screenshot: succeeded
  - queue: {toolCall: {name: "${{ tool }}", input: "${{ input }}"}}
  - queue: That went wrong.
  - submit: Use it again
  - take: ${{ tool }}
  - fail: ${{ failure }}
  - waitFor: That went wrong.
  - screenshot: failed
