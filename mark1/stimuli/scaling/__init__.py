"""Deciding from a lesson how numbers become light, and applying that to later input."""
