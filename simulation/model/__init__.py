"""The mesa model, with the agents of one run."""
