with open("output.txt", "w") as output:
    output.write(open("input.txt").read())
