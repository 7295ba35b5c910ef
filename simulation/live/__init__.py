"""The live view: one run in a browser."""
