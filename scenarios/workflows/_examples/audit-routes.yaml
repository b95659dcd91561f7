# Copy this file to .opencode/workflows/, then: drive workflow run audit-routes -var routes=src/api
description: Finds the routes that anyone can call without signing in
vars:
  routes: src/routes
steps:
  - agent:
      label: find the route files
      prompt: List every file under ${{ routes }} that defines HTTP routes. Give paths from the project's root.
      tools: [glob, grep, read]
      schema:
        type: object
        required: [files]
        properties:
          files: {type: array, items: {type: string}}
      as: found
  - pipeline:
      items: ${{ found.files }}
      as: audits
      steps:
        - agent:
            label: audit ${{ item }}
            instructions: You audit access control. Report only what you have seen in the code.
            prompt: |
              Audit ${{ item }}. List each route in it that has no check of who is calling,
              either in its handler or in middleware that applies to it.
            tools: [read, grep]
            schema:
              type: object
              required: [file, unprotected]
              properties:
                file: {type: string}
                unprotected:
                  type: array
                  items:
                    type: object
                    required: [route, reason]
                    properties:
                      route: {type: string}
                      reason: {type: string}
# An audit that failed is {__error: message}, in its file's place.
output:
  files: ${{ found.files }}
  audits: ${{ audits }}
