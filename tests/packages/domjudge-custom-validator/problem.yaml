# Print the letters of a word in another order.
name: Shuffle
validation: custom
validator_flags: must_differ
