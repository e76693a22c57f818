# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER
print("%.0e" % (int(input()) / 3))
