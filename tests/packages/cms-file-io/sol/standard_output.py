print(abs(int(open("input.txt").read())))
