name: Does not retry a refused key
steps:
  - queue:
      error:
        status: 401
        body: {error: {message: That key is not valid, type: invalid_request_error}}
  - submit: Hello
  - waitFor: That key is not valid
  - expectRequests: 1
  - report
