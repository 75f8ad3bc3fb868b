"""What runs the parts: the activity pipeline, the learn kernel, memory layout, tick playback and probes."""
