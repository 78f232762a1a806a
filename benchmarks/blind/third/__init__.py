"""The set that is only scored."""
