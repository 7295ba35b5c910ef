"""From saved results to estimates, tests and verdicts."""
