# Print the absolute value of N.
name: Absolute
type: scoring
