"""Where tasks are done, and what a machine can hold."""
