# Print the absolute value of N.
name: absolute
title: Absolute
time_limit: 2
memory_limit: 256
n_input: 3
infile: ""
outfile: ""
