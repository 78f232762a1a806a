"""Generated code needs a file, since the translator reads a function's source from there."""

from hashlib import sha256
from pathlib import Path


def load(source):
    """Write the source to a file in the working folder, run it, and return its globals."""
    path = Path(f"generated_{sha256(source.encode()).hexdigest()[:16]}.py").resolve()
    path.write_text(source, encoding="utf-8")
    names = {"__name__": path.stem}
    exec(compile(source, str(path), "exec"), names)
    return names
