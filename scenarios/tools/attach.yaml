name: Changes the added tools while running
opencode: {versions: [2]}
tools:
  - {name: weather, description: Tells the weather}
steps:
  - submit: First
  - reply: Ready.
  - expectRequest: {tools: [weather]}
  - attach:
      - name: chart
        description: Draws a chart
        outputSchema: {type: object, properties: {points: {type: number}}}
  - queue: {toolCall: chart}
  - queue: Drawn.
  - waitForIdle
  - submit: Second
  - expectRequest: {tools: [chart], noTools: [weather]}
  - take: chart
  - succeed:
      structured: {points: 3}
      content:
        - Here is the chart.
        - {file: _chart.png, mime: image/png}
  - expectRequest: {contains: [Here is the chart., image_url]}
  - waitFor: Drawn.
  - report
