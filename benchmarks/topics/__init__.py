"""One file for each table of figures in docs/performance.md."""
