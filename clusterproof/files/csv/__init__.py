"""Reading a table of points, and writing it out again with a column of clusters."""
