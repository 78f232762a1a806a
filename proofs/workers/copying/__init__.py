"""Copying a learner, as it is in the caller's memory, into a worker process."""
