name: The timeline
description: The times of day in its list are masked.
steps:
  - submit: Wake me at 7:30 AM tomorrow
  - reply: I cannot set alarms.
  - waitForIdle
  - submit: /timeline
  - waitFor: Timeline
  - screenshot
