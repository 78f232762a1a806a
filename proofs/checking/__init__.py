"""`check`: engines find games, and the judge says what the games show."""
