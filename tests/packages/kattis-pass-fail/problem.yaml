# Say whether N is even or odd. The default validator ignores letter case and spacing.
problem_format_version: 2025-09
name: Parity
uuid: a8098f13-dda4-45af-9b5c-dea0e874469b
type: pass-fail
