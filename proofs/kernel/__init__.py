"""All that a `proved` verdict trusts, and nothing else."""
