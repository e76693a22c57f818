#!/bin/bash
# Prints two numbers below a billion and a half, which the seed in its argument decides.
echo $(($1 * 48271 * 48271 % 1500000000)) $(($1 * 16807 * 16807 % 1500000000))
