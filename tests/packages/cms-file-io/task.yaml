# Print the absolute value of N. Without infile and outfile, the files are input.txt and output.txt.
name: absolute
title: Absolute
time_limit: 2
memory_limit: 256
n_input: 2
