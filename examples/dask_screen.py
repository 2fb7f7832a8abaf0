"""Screens every double knock-out of a model on a Dask cluster.

    python dask_screen.py drugs.bnet [tcp://scheduler:8786]

Without an address it starts a cluster on this machine. The workers need bnet and pandas, but not the model's files.
Every task uses the same seed, so the table is the one that a single process makes.
"""

import itertools
import sys

import pandas as pd
from distributed import Client

import bnet


def fates_without(pair: tuple[str, str], model: bnet.Model) -> pd.DataFrame:
    fates = model.fates(pin=dict.fromkeys(pair, 0))
    return fates.to_pandas().assign(model=", ".join(pair))


def screen(model: bnet.Model, client: Client) -> pd.DataFrame:
    pairs = list(itertools.combinations(model.nodes, 2))
    tasks = client.map(fates_without, pairs, model=model)
    return pd.concat(client.gather(tasks), ignore_index=True)


if __name__ == "__main__":
    address = sys.argv[2] if len(sys.argv) > 2 else None
    with Client(address) as client:
        screen(bnet.load(sys.argv[1]), client).to_csv(sys.stdout, index=False)
