"""A folder of keyed tasks, for runs and fits alike: its record, its life cycle, and reading it."""
