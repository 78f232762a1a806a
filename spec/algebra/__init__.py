"""Exact algebra and geometry: finite fields, row reduction, flats and separating hyperplanes."""
