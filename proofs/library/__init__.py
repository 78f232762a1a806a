"""What a proved learner may call, each with a contract that is tested on the real object."""
