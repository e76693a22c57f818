with open("output.txt", "w") as output:
    print(abs(int(open("input.txt").read())), file=output)
