"""A set that the engines were mended on."""
