"""The Mark I: a module for each part of its block diagram, and the `Machine` that joins them."""
