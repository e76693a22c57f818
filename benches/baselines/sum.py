"""The sum of the numbers on one line."""

print(sum(map(int, input().split())))
