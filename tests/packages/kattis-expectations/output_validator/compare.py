import sys
from pathlib import Path

difference = int(sys.stdin.read()) - int(Path(sys.argv[2]).read_text())
if difference:
    Path(sys.argv[3], "judgemessage.txt").write_text("too large\n" if difference > 0 else "too small\n")
sys.exit(43 if difference else 42)
