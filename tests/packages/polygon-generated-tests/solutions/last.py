input()
numbers = list(map(int, input().split()))
print(len(numbers) - numbers[::-1].index(max(numbers)))
