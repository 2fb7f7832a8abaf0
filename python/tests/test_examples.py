"""The notebook, the cluster example and the manual's code run, and have the types that the module declares."""

import doctest
import itertools
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest
from distributed import Client

import bnet

MANUAL = Path(__file__).parents[2] / "docs/python.md"


def manual_code() -> str:
    return "\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL))


def test_the_notebook_runs_and_shows_its_pictures() -> None:
    notebook = nbformat.read("tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    views = []
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "execute_result":
                views.append(output.data["text/html"])
    assert ["<img" in view for view in views] == [True, True, True, False, True, True, False]


def test_a_cluster_gives_the_table_of_one_process(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(Path.cwd())
    import dask_screen

    model = bnet.load("drugs.bnet")
    with Client(n_workers=2, threads_per_worker=2, dashboard_address=None) as client:
        spread = dask_screen.screen(model, client)
        answer = client.submit(model.fates, pin="trametinib").result()
    alone = [dask_screen.fates_without(pair, model) for pair in itertools.combinations(model.nodes, 2)]
    assert spread.equals(pd.concat(alone, ignore_index=True))
    assert answer.to_dict() == model.fates(pin="trametinib").to_dict()


def test_the_manual_and_the_docstring_run() -> None:
    subprocess.run([sys.executable, "-c", manual_code()], check=True)
    assert tuple(doctest.testmod(bnet)) == (0, 3)


def test_mypy_accepts_the_examples_and_notices_a_mistake() -> None:
    cells = nbformat.read("tour.ipynb", as_version=4).cells
    Path("tour.py").write_text("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    Path("manual.py").write_text(manual_code())
    Path("wrong.py").write_text("import bnet\nbnet.load('x').rank(sort='best')\n")
    Path("mypy.ini").write_text(
        "[mypy]\nstrict = true\nignore_missing_imports = true\nfollow_imports = skip\n"
        "[mypy-bnet.*]\nfollow_imports = normal\n"
    )
    command = [sys.executable, "-m", "mypy", "--no-error-summary", "tour.py", "manual.py", "wrong.py"]
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    assert [error.split(":")[0] for error in errors] == ["wrong.py"], errors


def test_the_stub_describes_the_compiled_module() -> None:
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "--mypy-config-file=/dev/null", "bnet._native"], check=True)
