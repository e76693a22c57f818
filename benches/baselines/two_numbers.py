"""A generator: two random numbers from the seed in its argument."""

import random
import sys

random.seed(int(sys.argv[1]))
print(random.randrange(1000), random.randrange(1000))
