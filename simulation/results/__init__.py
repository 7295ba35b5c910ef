"""What a run gives: its quantities, its file of arrays, and tables for spreadsheets."""
