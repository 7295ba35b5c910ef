"""Tests with nothing in view: finding words, and telling sounds apart."""
