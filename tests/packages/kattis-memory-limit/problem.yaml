# Print 7. The format has no folder for a solution that takes too much memory: it counts as a crash.
name: Seven
limits:
  memory: 128
