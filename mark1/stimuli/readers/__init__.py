"""Readers of people's data sets: tables, arrays and folders."""
