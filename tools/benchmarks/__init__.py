"""The suites of scripts/bench, and the maps that they make."""
