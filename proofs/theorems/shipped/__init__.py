"""What is checked of every learner that comes with the package."""
