name: Takes a message in pieces
description: Typing, pasting, newlines and tabs all end up in one message.
steps:
  - type: "Look at this: "
  - paste: pasted words
  - waitFor: {text: "Look at this: pasted words", in: prompt}
  - expectAbsent: pasted words
  - screenshot: draft
  - queue: Seen.
  - submit: "\n\tindented\tcolumn\t.\n\t/ the end"
  - waitFor: Seen.
  - expectMessages:
      user: ["Look at this: pasted words\n\tindented\tcolumn\t.\n\t/ the end"]
