# The first pass encodes a number in 8 binary digits, and the second decodes them.
problem_format_version: 2025-09
name: Binary
uuid: 56ed03ba-b69b-44ee-bf3b-15105a3c0230
type: multi-pass
limits:
  time_limit: 2
