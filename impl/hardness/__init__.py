"""The cryptographic lower bound as programs: the distinguisher, and the translations."""
