"""Checks gry's ONNX export with onnx's checker and with onnxruntime.

A Go test writes networks of both kinds, with every weight and bias perturbed,
and what gry computes for 50 rows on each. The runtime must agree within 1e-4,
for the batch and for one row. Needs Go, and the packages onnx and onnxruntime:

    python bench/onnx_check.py
"""

import base64
import json
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from harness import ROOT, scratch_folder

TOLERANCE = 1e-4


def check(path: Path) -> bool:
    """Prints how far the runtime is from gry, and returns whether that is near enough."""
    onnx.checker.check_model(path, full_check=True)
    case = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    rows = len(case["Ends"])
    observation = np.frombuffer(base64.b64decode(case["Observations"]), np.uint8).reshape(rows, -1)
    value = np.array(case["Values"]).reshape(rows, -1)

    runtime = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    policy = np.zeros((rows, runtime.get_outputs()[0].shape[1]))
    mask = np.zeros(policy.shape, np.uint8)
    for row, (start, end) in enumerate(pairwise([0, *case["Ends"]])):
        legal = case["Legal"][start:end]
        policy[row, legal], mask[row, legal] = case["Probs"][start:end], 1

    errors, faults = [], []
    for part in slice(rows), slice(1):
        inputs = {"observation": observation[part], "mask": mask[part]}
        got_policy, got_value = runtime.run(["policy", "value"], inputs)
        errors += [np.abs(got_policy - policy[part]).max(), np.abs(got_value - value[part]).max()]
        if got_policy[mask[part] == 0].any():
            faults.append("an illegal action has a probability")
    if not np.max(errors) <= TOLERANCE:
        faults.append("too far apart")
    if not (std := value.std(axis=0).min()) > 100 * TOLERANCE:
        faults.append("the rows are too alike to show anything")
    if runtime.get_modelmeta().custom_metadata_map.get("game") != "król":
        faults.append("the metadata is lost")
    verdict = "; ".join(faults) or "ok"
    print(f"{path.stem:14} largest error {np.max(errors):.1e}, std of values {std:.2f}: {verdict}")
    return not faults


def main() -> None:
    folder = scratch_folder()
    write = ["go", "test", "./models", "-count=1", "-run=^TestWriteONNXCases$", f"-onnx-folder={folder}"]
    subprocess.run(write, cwd=ROOT, check=True)
    print(f"onnx {onnx.__version__}, onnxruntime {onnxruntime.__version__}")
    results = [check(path) for path in sorted(folder.glob("*.onnx"))]
    if not results or not all(results):
        raise SystemExit("the export does not match gry")


if __name__ == "__main__":
    main()
