"""The test cases of the built-in classes. Every file here is found by `generators.lookup`."""
