"""The ways to install the package, each from a copy of the source that is gone when it runs."""

import ast
import os
import shutil
import subprocess
import sys
import venv

import pytest
from helpers import ROOT

PLAY = """
env = make_env()
env.reset(seed=1)
done = False
while not done:
    _, reward, terminated, truncated, _ = env.step(env.unwrapped.action_masks().argmax())
    done = terminated or truncated
print(gry.__file__)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def example_environment():
    """Returns the example's make_env, without the imports that need torch."""
    tree = ast.parse((ROOT / "python/examples/maskable_ppo.py").read_text())
    (function,) = (node for node in tree.body if getattr(node, "name", "") == "make_env")
    return "from __future__ import annotations\nimport gymnasium, gry, numpy as np\n" + ast.unparse(function)


def copy_source(folder):
    outputs = {".git", ".cache", ".venv", "venv", "runs", "data"}
    shutil.copytree(ROOT, folder, ignore=lambda parent, _: outputs if parent == str(ROOT) else ())


def from_a_wheel(source, scratch):
    """`build` makes the wheel from a source archive, which tests that too."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch / "dist", source / "python")
    (wheel,) = (scratch / "dist").glob("*.whl")
    assert not wheel.name.endswith("any.whl")
    return str(wheel)


def from_git(source, scratch):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message=Everything"]):
        run(*git, *step)
    return f"git+{source.as_uri()}#subdirectory=python"


@pytest.mark.parametrize("way", [from_a_wheel, from_git])
def test_an_install_runs_the_examples_environment(way, tmp_path):
    source, home = tmp_path / "source", tmp_path / "venv"
    copy_source(source)
    venv.create(home, symlinks=os.name == "posix")
    python = home / ("bin" if os.name == "posix" else "Scripts") / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", way(source, tmp_path))
    shutil.rmtree(source)

    location = run(python, "-I", "-c", example_environment() + PLAY, cwd=tmp_path).strip()
    assert location.startswith(str(home))
    assert os.path.exists(os.path.join(os.path.dirname(location), "py.typed"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"PATH": ""}, "Go is missing. Install Go 1."), ({"CC": "no-such-cc"}, "a C compiler is missing")],
)
def test_a_missing_tool_is_named(settings, message, tmp_path):
    command = [
        sys.executable,
        "-m",
        "build",
        "--no-isolation",
        "--wheel",
        "--outdir",
        tmp_path,
        ROOT / "python",
    ]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode != 0
    assert message in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
