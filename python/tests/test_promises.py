"""The package's names and parameters only grow. Add a line to promises.txt for each new one."""

import inspect
from pathlib import Path

import gry


def signatures():
    for name in gry.__all__:
        value = getattr(gry, name)
        yield name
        if inspect.isfunction(value):
            yield from parameters(name, value)
        elif inspect.isclass(value):
            for base in (base for base in value.__mro__ if base.__module__.startswith("gry")):
                yield from members(name, base)


def members(name, base):
    for key in {**vars(base), **inspect.get_annotations(base)}:
        member = vars(base).get(key)
        if not key.startswith("_"):
            yield f"{name}.{key}"
        if inspect.isfunction(member) and (key == "__init__" or not key.startswith("_")):
            yield from parameters(f"{name}.{key}", member)


def parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self":
            where = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
            yield f"{name}({parameter.name}){where}"


def test_the_api_is_the_promised_one():
    promised = Path(__file__).with_name("promises.txt").read_text().splitlines()
    assert sorted(set(signatures())) == promised
