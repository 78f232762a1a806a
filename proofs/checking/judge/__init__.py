"""All that a `sampled` verdict trusts. It imports no engine and no generator."""
