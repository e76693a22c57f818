import sys

secret = int(open(sys.argv[1]).read())
for _ in range(7):
    line = sys.stdin.readline().strip()
    if not line.isdigit():
        break
    if int(line) == secret:
        print("right", flush=True)
        sys.exit(42)
    print("higher" if int(line) < secret else "lower", flush=True)
sys.exit(43)
