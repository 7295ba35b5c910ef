"""Our results beside published figures and claims."""
