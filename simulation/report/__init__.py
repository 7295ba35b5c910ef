"""The report, drawn from the saved results alone."""
