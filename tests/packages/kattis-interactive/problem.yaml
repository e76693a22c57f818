# Guess a number from 1 to 100 in 7 tries. Each reply is "higher", "lower" or "right".
name: Guess
validation: custom interactive
