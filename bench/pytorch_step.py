"""Times gry's network against PyTorch's, on one thread, in turns.

Both train the MLP 256 -> 256 -> 256 -> (128 logits, 1 value) with Adam, on 256
dense random rows with every action legal, against a cross-entropy and a squared
error. Both also evaluate one row. Needs Go, and the torch package:

    python bench/pytorch_step.py [--rounds 25] [--seconds 0.2]
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

ROOT = Path(__file__).resolve().parent.parent
ROWS, INPUTS, WIDTH, ACTIONS = 256, 256, 256, 128


class Network:
    """One matrix for both heads, and no nn.Module calls: both save PyTorch time."""

    def __init__(self) -> None:
        shapes = [(INPUTS, WIDTH), (WIDTH, WIDTH), (WIDTH, ACTIONS + 1)]
        self.layers = [tuple(nn.Linear(*shape).parameters()) for shape in shapes]

    def __call__(self, x: Tensor, illegal: Tensor) -> tuple[Tensor, Tensor]:
        for weight, bias in self.layers[:-1]:
            x = functional.linear(x, weight, bias).relu_()
        weight, bias = self.layers[-1]
        logits, value = functional.linear(x, weight, bias).split([ACTIONS, 1], dim=1)
        return logits.masked_fill(illegal, -1e9).log_softmax(dim=1), value


def torch_step() -> Callable[[], object]:
    network = Network()
    parameters = [tensor for layer in network.layers for tensor in layer]
    adam = torch.optim.Adam(parameters, lr=1e-5, fused=True)
    x, illegal = torch.rand(ROWS, INPUTS), torch.zeros(ROWS, ACTIONS, dtype=torch.bool)
    chosen, targets = torch.randint(ACTIONS, (ROWS,)), torch.rand(ROWS, 1) * 2 - 1

    def step() -> None:
        adam.zero_grad()
        log_probs, value = network(x, illegal)
        policy_loss = functional.nll_loss(log_probs, chosen)
        torch.autograd.backward(policy_loss + functional.mse_loss(value, targets))
        adam.step()

    return step


def torch_position() -> Callable[[], object]:
    network = Network()
    x, illegal = torch.rand(1, INPUTS), torch.zeros(1, ACTIONS, dtype=torch.bool)
    return lambda: network(x, illegal)


def time_torch(call: Callable[[], object], seconds: float) -> float:
    """Returns the seconds that one call takes, after a warm-up."""
    for _ in range(10):
        call()
    calls, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        call()
        calls += 1
    return elapsed / calls


def time_go(binary: Path, benchmark: str, seconds: float) -> float:
    """Returns the seconds that one pass of a Go benchmark takes."""
    pattern = "/".join(f"^{part}$" for part in benchmark.split("/"))
    flags = ["-test.run=^$", f"-test.bench={pattern}", f"-test.benchtime={seconds}s"]
    output = subprocess.check_output([binary, *flags, "-test.cpu=1"], text=True)
    (nanoseconds,) = re.findall(r"([\d.]+) ns/op", output)
    return float(nanoseconds) / 1e9


def report(name: str, pairs: list[tuple[float, float]]) -> None:
    """Prints the medians, and the fastest rounds, which other work disturbs least."""
    print(name)
    ours, theirs = ([seconds * 1e6 for seconds in side] for side in zip(*pairs, strict=True))
    for label, gry, peer in [
        ("median", statistics.median(ours), statistics.median(theirs)),
        ("fastest", min(ours), min(theirs)),
    ]:
        print(f"  {label}: gry {gry:,.1f} us, PyTorch {peer:,.1f} us; gry is {peer / gry:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times gry against PyTorch.")
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--seconds", type=float, default=0.2, help="for each timing")
    args = parser.parse_args()
    if args.rounds < 1 or not args.seconds > 0:
        parser.error("--rounds and --seconds must be positive")

    torch.manual_seed(1)
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    torch.set_flush_denormal(True)
    step, position = torch_step(), torch_position()
    steps, positions = [], []
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder) / ("models.exe" if os.name == "nt" else "models.test")
        subprocess.check_call(["go", "test", "-c", "-o", binary, "./models"], cwd=ROOT)
        for _ in range(args.rounds):
            name = f"BenchmarkStep/reference/rows={ROWS}/threads=1"
            ours = time_go(binary, name, args.seconds)
            steps.append((ours, time_torch(step, args.seconds)))
            ours = time_go(binary, "BenchmarkEvaluate/reference/rows=1", args.seconds)
            with torch.inference_mode():
                positions.append((ours, time_torch(position, args.seconds)))

    capability = torch.backends.cpu.get_cpu_capability()
    print(f"PyTorch {torch.__version__} ({capability}); {args.rounds} rounds")
    report(f"Training step of {ROWS} rows", steps)
    report("One position", positions)


if __name__ == "__main__":
    main()
