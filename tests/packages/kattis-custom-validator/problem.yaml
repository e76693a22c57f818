# Print any divisor of N other than 1 and N. The time limit is left to be inferred.
name: Divisor
validation: custom
