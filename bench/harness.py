"""What the benchmark scripts share: building gry and reading its JSON."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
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


def run_measured(command: list[str]) -> tuple[str, dict[str, float]]:
    """Returns a command's output, and its wall_seconds, cpu_seconds and peak_mib. Needs Linux or macOS.

    A child's peak memory starts from its parent's, so import large packages only afterwards.
    """
    start = time.monotonic()
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            log.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{log.read()}")
    return output, {
        "wall_seconds": time.monotonic() - start,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_mib": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


def gry_measured(binary: Path, *args: object) -> dict[str, Any]:
    """Is gry_json with run_measured's figures added."""
    output, figures = run_measured([str(binary), *map(str, args), "--json"])
    return {**json.loads(output), **figures}


def unevaluated_config() -> Path:
    """Returns a config file for runs that only train."""
    path = scratch_folder() / "config.toml"
    path.write_text("[evaluation]\ngames = 0\nfinal_games = 0\nsample_games = 0\nexact_states = 0\n")
    return path


def verdict(targets: dict[str, bool]) -> int:
    """Prints the targets that were missed, and returns the script's exit status."""
    missed = [name for name, met in targets.items() if not met]
    print(f"missed: {', '.join(missed)}" if missed else "all targets met")
    return 1 if missed else 0
