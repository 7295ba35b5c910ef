"""Memories that find words in unbroken phonemes."""
