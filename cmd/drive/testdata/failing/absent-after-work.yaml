description: A screen is not still while a child of the program is at work, however long it prints nothing.
program: echo Started; awk 'BEGIN { for (i = 0; i < 1e7; i++); print "Error" }'; cat
steps:
  - expectAbsent: Error # fails: is on the screen
