"""Ways of finding games. An engine decides nothing: the judge does."""
