# Print twice N.
problem_format_version: 2025-09
name: Double
uuid: a69819df-726e-4ba0-a580-69c275fa2121
limits:
  time_limit: 2
