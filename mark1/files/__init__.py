"""Files on disk: reading within a limit, atomic writing, tables of text, and the --out folder."""
