program: printf '\033[?2026hflash\033[?2026l\033[?2026h\rsteady\033[?2026l'; exec cat
steps:
  - waitFor: steady
  - waitForGone: flash
