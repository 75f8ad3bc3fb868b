"""The scenario language, its runner and its reference page; and applying a machine to people's own data."""
