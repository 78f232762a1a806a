"""Small tools that every layer needs, and that state no rule of the game."""
