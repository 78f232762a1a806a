"""The wheel holds the whole package and nothing else, and runs away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_is_complete_and_runs(root):
    junk = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    shutil.copytree(root, "source", symlinks=True, ignore=junk)
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall("site")
    folders = os.walk("source/clusterproof", followlinks=True)
    assert shipped == {
        f"{at}/{name}".removeprefix("source/") for at, _, names in folders for name in names
    }

    code = "import clusterproof.cli as c; print(c.__file__); exit(c.main(['verify', 'slides']))"
    environment = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert output.startswith(environment["PYTHONPATH"]) and "1 witnessed" in output
