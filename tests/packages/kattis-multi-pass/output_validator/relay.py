import re
import sys
from pathlib import Path

given, answer, feedback = map(Path, sys.argv[1:4])
output = sys.stdin.read().strip()
if given.read_text().startswith("decode"):
    sys.exit(42 if output == answer.read_text().strip() else 43)
if not re.fullmatch("[01]{8}", output):
    sys.exit(43)
(feedback / "nextpass.in").write_text(f"decode {output}\n")
sys.exit(42)
