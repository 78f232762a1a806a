"""What a proof of source trusts, beside the kernel, stays small enough to read."""


def test_the_translator_is_under_2700_lines(root):
    files = [*(root / "proofs/translator").glob("*.py"), root / "proofs/library/shapes.py"]
    assert sum(file.read_bytes().count(b"\n") for file in files) < 2700
