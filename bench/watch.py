"""Runs a training, and prints how busy the cores were and whether memory stayed flat. Needs Linux."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

from harness import scratch_folder


def resident_mib(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def watched_training(gry: Path, *args: object) -> dict[str, Any]:
    before, memory, output = os.times(), [], scratch_folder() / "result.json"
    with (
        output.open("w") as file,
        subprocess.Popen([gry, "train", *map(str, args), "--json"], stdout=file) as process,
    ):
        while process.poll() is None:
            memory.append(resident_mib(process.pid))
            time.sleep(0.5)
    after = os.times()
    if process.returncode != 0:
        raise SystemExit("the training failed")
    result: dict[str, Any] = json.loads(output.read_text())
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    fifths = [max(memory[len(memory) * i // 5 : len(memory) * (i + 1) // 5], default=0) for i in range(5)]
    print(f"{result['game']}: {result['steps']:,} steps, {result['episodes']:,} games")
    print(f"  Cores busy: {cpu / (after.elapsed - before.elapsed):.2f}")
    print("  Peak MiB in each fifth of the run:", ", ".join(f"{mib:.0f}" for mib in fifths), flush=True)
    return result
