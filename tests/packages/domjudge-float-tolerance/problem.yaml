# Print a third of N.
name: Third
validator_flags: float_tolerance 1e-4
