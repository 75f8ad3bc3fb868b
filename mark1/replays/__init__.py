"""Lessons and historical replays: running a story's variants, measuring them, and judging its claims."""
