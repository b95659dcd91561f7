name: Two themes at three sizes
description: A theme author's check. Each combination has its own golden, colours included.
opencode: {versions: [2]}
matrix:
  theme:
    - ember
    - ocean
  size: [60x20, 100x30, 140x40]
viewport: ${{ size }}
home:
  files:
    .config/opencode/themes: {from: _themes}
tuiConfig:
  theme:
    name: ${{ theme }}
steps:
  - queue: |
      ## Colours
      Plain, **bold**, *slanted* and `code`.
  - submit: Show me the theme
  - waitFor: slanted
  - screenshot: answer
