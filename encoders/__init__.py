"""From files to what a learner hears."""
