"""Builds the Go library into the wheel, and packs the Go source into the source archive."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARY = "libgry" + {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")
PACKAGE = "./cmd/libgry"
# The module's folder in a source archive. In a clone it is the parent of this one.
PACKED_MODULE = "module"


def find_module(root: Path) -> Path:
    for folder in (root / PACKED_MODULE, root.parent):
        if (folder / "go.mod").is_file() and (folder / PACKAGE).is_dir():
            return folder
    raise SystemExit("gry: the Go source is missing. Install from the python folder of a whole clone.")


def go(module: Path, *args: str) -> str:
    if shutil.which("go") is None:
        wanted = re.findall(r"^go (\d+\.\d+)", (module / "go.mod").read_text(), re.MULTILINE)[0]
        raise SystemExit(
            f"gry: Go is missing. Install Go {wanted} or later from https://go.dev/dl/ "
            "and put `go` on the PATH."
        )
    settings = {**os.environ, "CGO_ENABLED": "1", "GOWORK": "off"}
    done = subprocess.run(["go", *args], cwd=module, env=settings, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise SystemExit(f"gry: `go {args[0]}` failed:\n{done.stderr}")
    return done.stdout.strip()


def build_library(module: Path, target: Path) -> None:
    compiler = shlex.split(go(module, "env", "CC"), posix=os.name == "posix")[0].strip('"')
    if shutil.which(compiler) is None:
        raise SystemExit(
            f"gry: a C compiler is missing: there is no `{compiler}`. Install gcc or clang "
            "(`apt install build-essential`, `xcode-select --install`), or name yours in CC."
        )
    # With -trimpath, Go's build cache serves every folder that pip may build in.
    flags = ["-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w"]
    with tempfile.TemporaryDirectory() as scratch:  # which also takes the C header
        go(module, "build", *flags, "-o", str(Path(scratch, LIBRARY)), PACKAGE)
        target.unlink(missing_ok=True)  # a process that has loaded the old one keeps it
        shutil.move(Path(scratch, LIBRARY), target)


def source_files(module: Path) -> list[Path]:
    """Returns the module's files that the library needs, on any platform."""
    kinds = ("GoFiles", "CgoFiles", "IgnoredGoFiles", "SFiles", "HFiles", "IgnoredOtherFiles", "EmbedFiles")
    listing = "".join(f"{{{{range .{kind}}}}}{{{{$.Dir}}}}/{{{{.}}}}\n{{{{end}}}}" for kind in kinds)
    template = "{{if and .Module .Module.Main}}" + listing + "{{end}}"
    lines = go(module, "list", "-deps", "-f", template, PACKAGE).splitlines()
    return [module / "go.mod", module / "go.sum", *(Path(line).resolve() for line in lines if line)]


def platform_tag() -> str:
    if sys.platform == "darwin":  # Python may be universal, but the library is not
        return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{platform.machine()}"
    return re.sub(r"[-.]", "_", sysconfig.get_platform())


class GoHook(BuildHookInterface):  # type: ignore[type-arg]
    scratch: tempfile.TemporaryDirectory[str]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root).resolve()
        module = find_module(root)
        if self.target_name == "sdist":
            for file in source_files(module):
                build_data["force_include"][str(file)] = str(PACKED_MODULE / file.relative_to(module))
        elif version == "editable":
            build_library(module, root / "src" / "gry" / LIBRARY)
        else:
            self.scratch = tempfile.TemporaryDirectory()
            library = Path(self.scratch.name, LIBRARY)
            build_library(module, library)
            build_data["force_include"][str(library)] = f"gry/{LIBRARY}"
            build_data.update(pure_python=False, tag=f"py3-none-{platform_tag()}")
