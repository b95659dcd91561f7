program: printf 'Production is live.'; exec cat
steps:
  - waitFor: live
  - waitFor: Production is alive. # fails: waited 100ms && is not on the screen && The nearest text is "Production is live." && │Production is live.
    timeout: 100ms
