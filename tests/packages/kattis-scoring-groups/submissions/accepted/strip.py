print(input().lstrip("-"))
