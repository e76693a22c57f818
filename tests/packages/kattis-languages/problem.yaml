# Print the sum of two numbers.
name: Sum
