"""Boolean network models: their stable states, phenotypes, fates, drug targets and fit to data.

>>> import bnet
>>> model = bnet.loads("targets, factors\\nA, !B\\nB, !A\\n")
>>> model.fixed_points(pin={"A": 1}).to_dict()["states"]
[{'A': 1, 'B': 0}]

Each command of `bnet` that answers a question is a method of `Model`, and each of its flags is a keyword.
"""

from ._answer import Answer
from ._errors import Error, ModelWarning
from ._model import Model, from_networkx, load, loads
from ._native import __version__

__all__ = ["Answer", "Error", "Model", "ModelWarning", "__version__", "from_networkx", "load", "loads"]
