"""The learners for intervals and rectangles."""
