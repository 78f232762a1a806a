"""The built-in classes as formulas. Every file here is found by `class_encodings`."""
