#!/bin/bash
read -r a b
echo $(((a + b) % 2147483648))
