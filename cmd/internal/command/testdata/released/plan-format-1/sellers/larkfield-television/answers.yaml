format_version: 1
seller: https://rung-4.invented.example/mcp
cancellation:
  - notice: 14 days
    fee: percent_remaining
    percent: 10%
    source: Insertion order 4711
    date: 2026-11-12
