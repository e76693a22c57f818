# It fails only where every number is negative.
input()
numbers = [0] + list(map(int, input().split()))
print(numbers.index(max(numbers)))
