"""Planning a scenario's runs, and doing them."""
