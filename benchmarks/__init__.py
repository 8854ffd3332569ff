"""Duebook measured against its goals: `uv run python -m benchmarks`. docs/changing/performance.md has the method."""
