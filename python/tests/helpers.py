import re
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]

# Every family, with one, two and more seats.
GAMES = [
    "checkers",
    "warcaby:size=10,capture=huff",
    "checkers:rules=random",
    "checkers:max_steps=15",
    "troniki",
    "troniki:players=4",
    "krol",
    "krol:players=1",
    "krol 2:players=4",
    "krol 3",
    "skarbunek",
    "skarbunek:players=1",
]


def manual_examples(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    return "\n".join(examples)


def uniform(observations, masks):
    return masks / masks.sum(axis=1, keepdims=True)


def first_legal(observations, masks):
    return np.eye(masks.shape[1])[masks.argmax(axis=1)]


def play_on(env, steps=10_000):
    """Plays a gry.Env by a fixed rule, and returns what it saw."""
    seen = []
    for _ in range(steps):
        legal = np.flatnonzero(env.unwrapped.action_masks())
        if not len(legal):
            break
        observation, *outcome, _ = env.step(legal[len(legal) // 2])
        seen.append((observation.tobytes(), *outcome))
    return seen
