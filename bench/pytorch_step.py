"""Times gry's networks against PyTorch's, on one thread, in turns, in CPU time.

The MLP is 256 -> 256 -> 256 -> (128 logits, 1 value), at 256 rows. The residual
network, at 128 rows, takes eight 8x8 planes and eight other inputs through three
blocks of 32 channels, a 1x1 convolution to 16 and a layer of 128 to the same heads.

Both sides train with Adam on dense random rows with every action legal, against a
cross-entropy and a squared error, and both evaluate one row. PyTorch is timed in
each memory layout, and its faster one counts. Needs Go, and the torch package:

    python bench/pytorch_step.py [--rounds 25] [--seconds 0.2] [--only mlp|resnet]
"""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import torch
from harness import ROOT, scratch_folder
from torch import Tensor, nn
from torch.nn import functional

INPUTS, WIDTH, ACTIONS = 256, 256, 128
SIDE, PLANES, FEATURES, CHANNELS, BLOCKS, REDUCED, HIDDEN = 8, 8, 8, 32, 3, 16, 128


class Perceptron:
    """One matrix for both heads, and no nn.Module calls: both save PyTorch time."""

    def __init__(self, widths: list[int]) -> None:
        shapes = zip(widths, [*widths[1:], ACTIONS + 1], strict=True)
        self.layers = [tuple(nn.Linear(*shape).parameters()) for shape in shapes]
        self.parameters = [tensor for layer in self.layers for tensor in layer]

    def inputs(self, rows: int) -> list[Tensor]:
        return [torch.rand(rows, INPUTS)]

    def __call__(self, inputs: list[Tensor], illegal: Tensor) -> tuple[Tensor, Tensor]:
        (x,) = inputs
        for weight, bias in self.layers[:-1]:
            x = functional.linear(x, weight, bias).relu_()
        weight, bias = self.layers[-1]
        logits, value = functional.linear(x, weight, bias).split([ACTIONS, 1], dim=1)
        return logits.masked_fill(illegal, -1e9).log_softmax(dim=1), value


class Resnet(Perceptron):
    """Gets its planes as floats in the layout that it wants, which gry does not."""

    def __init__(self, layout: torch.memory_format) -> None:
        super().__init__([SIDE * SIDE * REDUCED, HIDDEN])
        self.layout = layout
        self.stem, self.features = self.conv(PLANES, CHANNELS, 3, bias=False), self.linear()
        self.blocks = [
            (self.conv(CHANNELS, CHANNELS, 3, bias=True), self.conv(CHANNELS, CHANNELS, 3, bias=False))
            for _ in range(BLOCKS)
        ]
        self.reduce = self.conv(CHANNELS, REDUCED, 1, bias=True)

    def conv(self, inputs: int, outputs: int, size: int, bias: bool) -> list[Tensor]:
        layer = nn.Conv2d(inputs, outputs, size, bias=bias).to(memory_format=self.layout)
        self.parameters += layer.parameters()
        return list(layer.parameters())

    def linear(self) -> list[Tensor]:
        layer = nn.Linear(FEATURES, CHANNELS)
        self.parameters += layer.parameters()
        return list(layer.parameters())

    def inputs(self, rows: int) -> list[Tensor]:
        planes = torch.rand(rows, PLANES, SIDE, SIDE).contiguous(memory_format=self.layout)
        return [planes, torch.rand(rows, FEATURES)]

    def __call__(self, inputs: list[Tensor], illegal: Tensor) -> tuple[Tensor, Tensor]:
        planes, features = inputs
        bias = functional.linear(features, *self.features)[:, :, None, None]
        x = functional.conv2d(planes, *self.stem, padding=1).add_(bias).relu_()
        for first, second in self.blocks:
            inner = functional.conv2d(x, *first, padding=1).relu_()
            x = functional.conv2d(inner, *second, padding=1).add_(x).relu_()
        x = functional.conv2d(x, *self.reduce).relu_()
        if self.layout == torch.channels_last:
            x = x.permute(0, 2, 3, 1)  # so that flattening copies nothing
        return super().__call__([x.flatten(1)], illegal)


def torch_step(network: Perceptron, rows: int) -> Callable[[], object]:
    adam = torch.optim.Adam(network.parameters, lr=1e-5, fused=True)
    x, illegal = network.inputs(rows), torch.zeros(rows, ACTIONS, dtype=torch.bool)
    chosen, targets = torch.randint(ACTIONS, (rows,)), torch.rand(rows, 1) * 2 - 1

    def step() -> None:
        adam.zero_grad()
        log_probs, value = network(x, illegal)
        policy_loss = functional.nll_loss(log_probs, chosen)
        torch.autograd.backward(policy_loss + functional.mse_loss(value, targets))
        adam.step()

    return step


def torch_position(network: Perceptron) -> Callable[[], object]:
    x, illegal = network.inputs(1), torch.zeros(1, ACTIONS, dtype=torch.bool)
    return lambda: network(x, illegal)


def time_torch(call: Callable[[], object], seconds: float) -> float:
    """Returns the CPU seconds that one call takes, after a warm-up."""
    for _ in range(3):
        call()
    calls, start, end = 0, time.process_time(), time.perf_counter() + seconds
    while calls == 0 or time.perf_counter() < end:
        call()
        calls += 1
    return (time.process_time() - start) / calls


def time_go(binary: Path, benchmark: str, seconds: float) -> float:
    """Returns the CPU seconds that one pass of a Go benchmark takes."""
    pattern = "/".join(f"^{part}$" for part in benchmark.split("/"))
    flags = ["-test.run=^$", f"-test.bench={pattern}", f"-test.benchtime={seconds}s"]
    output = subprocess.check_output([binary, *flags, "-test.cpu=1"], text=True)
    (nanoseconds,) = re.findall(r"([\d.]+) cpu-ns/op", output)
    return float(nanoseconds) / 1e9


@dataclass
class Comparison:
    """A Go benchmark, and PyTorch's ways to do the same."""

    title: str
    benchmark: str
    peers: dict[str, Callable[[], object]]
    inference: bool
    times: dict[str, list[float]] = field(default_factory=dict)

    def play(self, binary: Path, seconds: float) -> None:
        self.times.setdefault("gry", []).append(time_go(binary, self.benchmark, seconds))
        with torch.inference_mode(self.inference):
            for layout, call in self.peers.items():
                self.times.setdefault(layout, []).append(time_torch(call, seconds))

    def report(self) -> None:
        """Prints the medians, and the fastest rounds, which other work disturbs least."""
        print(self.title)
        summaries: dict[str, Callable[[list[float]], float]] = {"median": statistics.median, "fastest": min}
        for label, summary in summaries.items():
            peer, layout = min((summary(self.times[layout]) * 1e6, layout) for layout in self.peers)
            gry = summary(self.times["gry"]) * 1e6
            times = f"gry {gry:,.1f} us, PyTorch {peer:,.1f} us ({layout})"
            print(f"  {label}: {times}; gry is {peer / gry:.2f} times as fast")


def comparisons(name: str, workload: str, rows: int, networks: dict[str, Perceptron]) -> list[Comparison]:
    steps = {layout: torch_step(network, rows) for layout, network in networks.items()}
    positions = {layout: torch_position(network) for layout, network in networks.items()}
    return [
        Comparison(
            f"{name}, training step of {rows} rows",
            f"BenchmarkStep/{workload}/rows={rows}/threads=1",
            steps,
            False,
        ),
        Comparison(f"{name}, one position", f"BenchmarkEvaluate/{workload}/rows=1", positions, True),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Times gry against PyTorch.")
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--seconds", type=float, default=0.2, help="for each timing")
    parser.add_argument("--only", choices=["mlp", "resnet"])
    args = parser.parse_args()
    if args.rounds < 1 or not args.seconds > 0:
        parser.error("--rounds and --seconds must be positive")

    torch.manual_seed(1)
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    torch.set_flush_denormal(True)
    chosen = []
    if args.only != "resnet":
        chosen += comparisons("MLP", "reference", 256, {"contiguous": Perceptron([INPUTS, WIDTH, WIDTH])})
    if args.only != "mlp":
        layouts = {"contiguous": torch.contiguous_format, "channels_last": torch.channels_last}
        chosen += comparisons(
            "Residual network", "resnet", 128, {name: Resnet(it) for name, it in layouts.items()}
        )

    binary = scratch_folder() / ("models.exe" if os.name == "nt" else "models.test")
    subprocess.check_call(["go", "test", "-c", "-o", binary, "./models"], cwd=ROOT)
    for _ in range(args.rounds):
        for comparison in chosen:
            comparison.play(binary, args.seconds)

    print(f"PyTorch {torch.__version__} ({torch.backends.cpu.get_cpu_capability()}); {args.rounds} rounds")
    for comparison in chosen:
        comparison.report()


if __name__ == "__main__":
    main()
