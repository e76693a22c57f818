print(int(int(input()) / 2))
