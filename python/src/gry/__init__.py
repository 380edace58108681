"""Draughts, Troniki, Król and Skarbunek as Gymnasium and PettingZoo environments.

Importing the package registers an id for each preset, such as ``gry/checkers-v1``.
"""

from gry._agents import Agent, Policy
from gry._analysis import Analysis, AnalyzedMove, Solution, Strategy, analyze, solve
from gry._benchmark import benchmark, survey
from gry._comparison import Comparison, compare
from gry._datasets import Dataset, Episode, Labelling, label, load
from gry._env import Env
from gry._errors import Error, IllegalActionError, InputError, ResetNeededError
from gry._evaluators import Evaluator, SearchAgent, SearchConfig
from gry._game import Game, Plane, Symmetry, episode_seed, games, info, register_presets, rule_options
from gry._multiseat import AECEnv, ParallelEnv
from gry._responses import BestResponse, Population, exploit, psro
from gry._runs import SPRT, Adjudication, Exploitation, Recording, exploitability, league, selfplay
from gry._search import SearchResult, TrainingBatch, search, selfplay_batches
from gry._state import State, States
from gry._steps import Steps
from gry._training import Training, TrainingProgress, train
from gry._vector import VectorEnv

__all__ = [
    "AECEnv",
    "Adjudication",
    "Agent",
    "Analysis",
    "AnalyzedMove",
    "BestResponse",
    "Comparison",
    "Dataset",
    "Env",
    "Episode",
    "Error",
    "Evaluator",
    "Exploitation",
    "Game",
    "IllegalActionError",
    "InputError",
    "Labelling",
    "ParallelEnv",
    "Plane",
    "Policy",
    "Population",
    "Recording",
    "ResetNeededError",
    "SPRT",
    "SearchAgent",
    "SearchConfig",
    "SearchResult",
    "Solution",
    "State",
    "States",
    "Steps",
    "Strategy",
    "Symmetry",
    "Training",
    "TrainingBatch",
    "TrainingProgress",
    "VectorEnv",
    "analyze",
    "compare",
    "benchmark",
    "episode_seed",
    "exploit",
    "exploitability",
    "games",
    "info",
    "label",
    "league",
    "load",
    "psro",
    "rule_options",
    "search",
    "selfplay",
    "selfplay_batches",
    "solve",
    "survey",
    "train",
]

register_presets()
del register_presets
