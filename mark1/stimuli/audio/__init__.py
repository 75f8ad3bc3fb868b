"""Sounds as pictures: spectrograms of recordings, and synthetic speech."""
