"""What is raised, and what is warned of."""


class Error(Exception):
    """A question got no answer. The message is the command line's, and `status` is its exit status."""

    __module__ = "bnet"

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


class ModelWarning(UserWarning):
    """An answer may not mean what it seems to, or a model lost something when it was read or written."""

    __module__ = "bnet"
