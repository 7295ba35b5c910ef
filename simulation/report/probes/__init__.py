"""The bespoke figures of built-in probes. A probe names its module in its `shows`."""
