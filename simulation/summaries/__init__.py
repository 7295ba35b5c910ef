"""What was measured, as means and small tables, for the terminal, the report and the live view."""
