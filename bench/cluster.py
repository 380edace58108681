"""Measures runs over NATS on loopback. Needs Linux and two idle cores.

rate   search self-play by two one-thread workers, against a local run on two threads
learn  AlphaZero on checkers, with two one-thread workers
slow   AlphaZero's rate when one of the two workers is stopped nine tenths of the time
cost   what one job costs the coordinator and the server
"""

import argparse
import json
import os
import signal
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness import ROOT, build_gry, gry_json, gry_measured, scratch_folder, unevaluated_config, verdict


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def background(*command: object) -> Iterator[int]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as p:
        try:
            yield p.pid
        finally:
            p.terminate()


@contextmanager
def two_workers(gry: Path, port: int) -> Iterator[list[int]]:
    command = [gry, "worker", "--workers", 1, "--nats", f"127.0.0.1:{port}"]
    with ExitStack() as stack:
        yield [stack.enter_context(background(*command)) for _ in range(2)]


def rate(gry: Path) -> dict[str, bool]:
    """The cluster's time includes starting its server, and the workers' finding it."""
    recording = ["selfplay", "checkers", "--agent", "mcts:sims=200", "--episodes", 600]
    ratios, digests = [], set()
    for _ in range(3):
        port, rates = free_port(), []
        with two_workers(gry, port):
            for where in (["--workers", 2], ["--listen", port]):
                out, start = scratch_folder(), time.perf_counter()
                steps = gry_json(gry, *recording, *where, "--out", out)["steps"]
                rates.append(steps / (time.perf_counter() - start))
                digests.add(gry_json(gry, "verify", out)["digest"])
        ratios.append(rates[1] / rates[0])
        print(f"Steps a second: {rates[0]:,.0f} local, {rates[1]:,.0f} by workers ({ratios[-1]:.1%})")
    return {"90% of the local rate": statistics.median(ratios) >= 0.9, "one digest": len(digests) == 1}


def learn(gry: Path) -> dict[str, bool]:
    port, start = free_port(), time.perf_counter()
    training = ["train", "checkers", "--algo", "alphazero", "--for", "1m", "--seed", 1, "--workers", 1]
    with two_workers(gry, port):
        result = gry_json(gry, *training, "--listen", port, "--out", scratch_folder())
    seconds, scores = time.perf_counter() - start, {p["b"]: p["score"] for p in result["baselines"]}
    print(f"{result['steps']:,} steps, {seconds:.0f} s in all; scores without search: {scores}")
    print(f"The weights were at most {result['weights_age']} gradient steps old.")
    return {"0.95 against random in five minutes": scores["random"] >= 0.95 and seconds <= 300}


@contextmanager
def throttled(pid: int, share: float) -> Iterator[None]:
    """Lets a process run for a share of each tenth of a second."""
    done = threading.Event()

    def throttle() -> None:
        while share < 1 and not done.wait(0.1 * share):
            os.kill(pid, signal.SIGSTOP)
            time.sleep(0.1 * (1 - share))
            os.kill(pid, signal.SIGCONT)

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def slow(gry: Path) -> dict[str, bool]:
    training = ["train", "checkers", "--algo", "alphazero", "--steps", 60000, "--seed", 1, "--workers", 1]
    rates = []
    for share in (1, 0.1):
        port, start = free_port(), time.perf_counter()
        with two_workers(gry, port) as workers, throttled(workers[0], share):
            where = ["--config", unevaluated_config(), "--listen", port, "--out", scratch_folder()]
            rates.append(gry_json(gry, *training, *where)["steps"] / (time.perf_counter() - start))
    ratio = rates[1] / rates[0]
    print(f"Steps a second: {rates[0]:,.0f} by two workers, {rates[1]:,.0f} if one is slow ({ratio:.0%})")
    return {"a slow worker costs at most its half": ratio >= 0.5}


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def bytes_sent(monitor_port: int) -> int:
    """Returns the payload that the server has sent to its clients."""
    with socket.create_connection(("127.0.0.1", monitor_port)) as connection:
        connection.sendall(b"GET /varz HTTP/1.0\r\n\r\n")
        return int(json.loads(connection.makefile().read().partition("\n\n")[2])["out_bytes"])


def idle_cost(gry: Path, port: int, server_pid: int) -> None:
    """Prints what each worker costs the server by looking for runs."""
    pairs, seconds = 25, 10
    with ExitStack() as stack:
        for _ in range(pairs):
            stack.enter_context(two_workers(gry, port))
        time.sleep(3)
        before = cpu_seconds(server_pid)
        time.sleep(seconds)
        each = (cpu_seconds(server_pid) - before) / seconds / (2 * pairs + 2)
    print(f"A worker's polling costs the server {1000 * each:.2f} ms of CPU a second")


def cost(gry: Path) -> dict[str, bool]:
    folder, port, monitor = scratch_folder(), free_port(), free_port()
    server, config = folder / "nats-server", unevaluated_config()
    subprocess.run(["go", "build", "-o", server, "github.com/nats-io/nats-server/v2"], cwd=ROOT, check=True)
    runs = [
        "league checkers --agent random --agent random:epsilon=1 --games 300000 --exploitability=false",
        "selfplay checkers --agent random --episodes 300000",
        "selfplay checkers --agent mcts:sims=200 --episodes 500",
        f"train checkers --algo alphazero --for 20s --workers 1 --config {config}",
    ]
    flags = ["-js", "-a", "127.0.0.1", "-p", port, "-m", monitor, "-sd", folder / "store"]
    with background(server, *flags) as server_pid, two_workers(gry, port) as workers:
        time.sleep(2)

        def meters() -> list[float]:
            return [sum(map(cpu_seconds, workers)), cpu_seconds(server_pid), bytes_sent(monitor)]

        for run in runs:
            before = meters()
            result = gry_measured(gry, *run.split(), "--nats", f"127.0.0.1:{port}", "--out", scratch_folder())
            jobs = sum(worker["jobs"] for worker in result["workers"])
            working, serving, sent = ((now - was) / jobs for now, was in zip(meters(), before, strict=True))
            coordinating = result["cpu_seconds"] / jobs
            print(
                f"{run}\n  {jobs:,} jobs. Each: {sent / 1000:.1f} kB; ms of CPU: {1000 * working:.2f} worker,"
                f" {1000 * coordinating:.2f} coordinator, {1000 * serving:.2f} server\n"
                f"  Threads fed: {working / coordinating:.0f} by a coordinator's core,"
                f" {working / serving:.0f} by a server's, {working / (sent / 125e6):.0f} by 1 Gbit/s",
                flush=True,
            )
        idle_cost(gry, port, server_pid)
    return {}


def main() -> int:
    rows = {"rate": rate, "learn": learn, "slow": slow, "cost": cost}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="+", choices=rows)
    chosen, gry = parser.parse_args().rows, build_gry()
    return verdict({name: met for row in chosen for name, met in rows[row](gry).items()})


if __name__ == "__main__":
    sys.exit(main())
