"""Watches one training: how busy the cores are, whether memory stays flat, and what TensorBoard reads."""

import argparse
import json
from pathlib import Path

from harness import build_gry, scratch_folder
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from watch import watched_training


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
    run = scratch_folder()
    watched_training(build_gry(), args.game, "--for", args.time, "--out", run)
    check_events(run)


if __name__ == "__main__":
    main()
