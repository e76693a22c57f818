import sys

word = open(sys.argv[1]).read().strip()
output = sys.stdin.read().strip()
is_unchanged = "must_differ" in sys.argv[4:] and output == word
sys.exit(42 if sorted(output) == sorted(word) and not is_unchanged else 43)
