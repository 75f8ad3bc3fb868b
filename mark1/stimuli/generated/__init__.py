"""Stimuli that are drawn by code, or typed in the scenario."""
