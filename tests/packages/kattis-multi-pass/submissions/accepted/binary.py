step, value = input().split()
print(format(int(value), "08b") if step == "encode" else int(value, 2))
