#!/bin/bash
# Adds two numbers, but keeps only 31 bits.
read -r a b
echo $(((a + b) % 2147483648))
