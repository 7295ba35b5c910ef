"""Corpora that learners hear as unbroken phonemes."""
