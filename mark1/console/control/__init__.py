"""What the operator can do, as plain state and functions. Nothing here draws, or knows of pygame."""
