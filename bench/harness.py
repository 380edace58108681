"""What the benchmark scripts share: building gry and reading its JSON."""

import atexit
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def scratch_folder() -> Path:
    """Returns a new folder that is removed when the script ends."""
    folder = Path(tempfile.mkdtemp(prefix="gry-bench-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def build_gry() -> Path:
    """Builds the checkout's gry and returns the binary's path."""
    binary = scratch_folder() / "gry"
    subprocess.run(["go", "build", "-o", binary, "./cmd/gry"], cwd=ROOT, check=True)
    return binary


def gry_json(binary: Path, *args: object) -> dict[str, Any]:
    """Runs a command with --json and returns its result."""
    command = [str(binary), *map(str, args), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    result: dict[str, Any] = json.loads(done.stdout)
    return result
