# Only the flag makes the validator reject this on a palindrome.
print(input()[::-1])
