name: Draws Markdown
description: Headings, emphasis, lists, a table and highlighted code.
viewport: 100x40
steps:
  - queue: |
      # Release plan

      Ship **on Friday**, *after* the review, and run `make test` first.

      - Write the notes
      - Tag the release

      | Step  | Owner |
      |-------|-------|
      | Build | CI    |

      ```typescript
      const answer: number = 42
      ```
  - submit: Plan the release
  - waitFor: {text: on Friday, bold: true}
  - screenshot: answer
