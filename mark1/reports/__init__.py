"""Reports: single pages that need no network."""
