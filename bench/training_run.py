"""Watches one training: how busy the cores are, whether memory stays flat, and what TensorBoard reads."""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path

from harness import build_gry, scratch_folder
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def resident_mib(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def check_events(run: Path) -> None:
    lines = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    events = EventAccumulator(str(run), size_guidance={"scalars": 0}).Reload()
    tags = {key for line in lines for key in line} - {"steps", "seconds", "time"}
    for tag in tags:
        written = [(line["steps"], line[tag]) for line in lines if tag in line]
        for (steps, value), event in zip(written, events.Scalars(tag), strict=True):
            if event.step != steps or abs(event.value - value) > 1e-6 * abs(value) + 1e-30:
                raise SystemExit(f"TensorBoard reads {event} for {tag}, not {value} at step {steps}")
    print(f"TensorBoard reads all {len(tags)} series of metrics.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="checkers")
    parser.add_argument("--for", dest="time", default="5m")
    args = parser.parse_args()
    gry, run = build_gry(), scratch_folder()
    before, memory = os.times(), []
    with subprocess.Popen([gry, "train", args.game, "--for", args.time, "--out", run]) as process:
        while process.poll() is None:
            memory.append(resident_mib(process.pid))
            time.sleep(0.5)
    after = os.times()
    if process.returncode != 0:
        raise SystemExit("the training failed")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"Cores busy: {cpu / (after.elapsed - before.elapsed):.2f}")
    fifths = [max(memory[len(memory) * i // 5 : len(memory) * (i + 1) // 5]) for i in range(5)]
    print("Peak MiB in each fifth of the run:", ", ".join(f"{mib:.0f}" for mib in fifths))
    check_events(run)


if __name__ == "__main__":
    main()
