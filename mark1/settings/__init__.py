"""YAML with its line numbers, declared settings, their layering, and the bundled files."""
