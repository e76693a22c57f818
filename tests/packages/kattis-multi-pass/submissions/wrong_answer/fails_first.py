step, value = input().split()
print(value)
