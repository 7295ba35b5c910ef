"""From pictures to what a learner sees: finding, reading, splitting and coding them."""
