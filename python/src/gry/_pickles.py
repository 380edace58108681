"""Lets the pickles of environments from the first release load under today's private names."""

import sys
from types import ModuleType
from typing import Any

_ATTRIBUTES = {"_table": "_backend", "cast": "agents", "_mover": "_stepping_thread"}


class Migrating:
    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({_ATTRIBUTES.get(name, name): value for name, value in state.items()})


def formerly(module: str, name: str, now: type) -> None:
    """Makes pickle find a class under its earlier name."""
    setattr(sys.modules.setdefault(module, ModuleType(module)), name, now)
