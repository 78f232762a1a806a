"""The learners of the earlier papers: intervals, rectangles and Boolean classes."""
