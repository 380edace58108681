import gymnasium.error


class Error(Exception):
    """Something failed in gry. A Go panic arrives as this too."""


class InputError(Error, ValueError):
    """A name, option, file or array was wrong."""


class IllegalActionError(InputError):
    """The action is not legal now. The environment is as it was."""


class ResetNeededError(Error, gymnasium.error.ResetNeeded):
    """No episode is under way."""
