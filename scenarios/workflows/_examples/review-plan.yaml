# Copy this file to .opencode/workflows/, then: drive workflow run review-plan -var plan=docs/plan.md
description: Has several agents try to refute a plan, and joins their findings into one verdict
vars:
  plan: PLAN.md
  angles: [correctness, security, operations]
steps:
  - pipeline:
      items: ${{ angles }}
      failFast: true # A verdict that lacks one of the reviews would look better than it is.
      as: reviews
      steps:
        - agent:
            label: refute its ${{ item }}
            prompt: |
              Try to refute the plan in ${{ plan }} on the grounds of ${{ item }}.
              Check its claims against the code. If it holds up, say so.
            tools: [read, grep, glob]
            schema:
              type: object
              required: [angle, refuted, objections]
              properties:
                angle: {type: string}
                refuted: {type: boolean}
                objections: {type: array, items: {type: string}}
  - agent:
      label: verdict
      prompt: |
        Join these reviews of ${{ plan }} into one verdict. Drop any objection that the plan already answers.
        ${{ reviews }}
      tools: [read]
      schema:
        type: object
        required: [verdict, reasons]
        properties:
          verdict: {enum: [accept, revise, reject]}
          reasons: {type: array, items: {type: string}}
      as: joined
output:
  verdict: ${{ joined.verdict }}
  reasons: ${{ joined.reasons }}
  reviews: ${{ reviews }}
