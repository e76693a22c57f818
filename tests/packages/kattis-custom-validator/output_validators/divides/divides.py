import sys

number = int(open(sys.argv[1]).read())
divisor = int(sys.stdin.read())
sys.exit(42 if 1 < divisor < number and number % divisor == 0 else 43)
