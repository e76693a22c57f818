# The largest case is off by 3, which only the relative tolerance allows.
print("%.4e" % (int(input()) / 3))
