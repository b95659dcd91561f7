name: The plan review joins every reviewer's findings, in order
project:
  files:
    PLAN.md: Drop the users table, then copy it.
steps:
  - serve:
      when: grounds of correctness
      reply: [pause: 300ms, '{"angle": "correctness", "refuted": true, "objections": ["It copies after it drops"]}']
  - serve:
      when: grounds of security
      reply: '{"angle": "security", "refuted": false, "objections": []}'
  - serve:
      when: grounds of operations
      reply: '{"angle": "operations", "refuted": true, "objections": ["There is no backup"]}'
  - queue: {when: Join these reviews, reply: '{"verdict": "no", "reasons": []}'}
  - queue:
      when: "does not fit the schema: verdict"
      reply: "Here it is:\n```json\n{\"verdict\": \"reject\", \"reasons\": [\"It loses the users\"]}\n```"
  - include: {file: _examples/review-plan.yaml, as: result}
  - writeFile: {path: verdict.json, content: "${{ result }}"}
  - report
