problem_format_version: 2025-09
name: Sum
uuid: 3f1c9a52-7b0e-4d6a-9c48-5e2a7d1b8f30
limits:
  time_limit: 1
