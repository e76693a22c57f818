wrong_answer/square.py:
  message: too large
  sample:
    permitted: [AC]
rejected/{divide,other}.py:
  secret/zero:
    required: [RTE]
mixed/*:
  permitted: [AC, WA, RTE]
  required: [WA]
