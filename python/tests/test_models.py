"""Models are changed, saved, pickled and converted without loss."""

import pickle
import shutil
from pathlib import Path

import biodivine_aeon
import mpbn
import networkx
import pandas as pd
import pytest

import bnet

pytestmark = pytest.mark.filterwarnings("ignore::bnet.ModelWarning")


def stable_states(model: bnet.Model) -> list[list[tuple[str, int]]]:
    return sorted(sorted(state.items()) for state in model.fixed_points(limit="all").to_dict()["states"])


def test_an_error_in_the_text_has_its_line() -> None:
    with pytest.raises(bnet.Error, match="<text>:3:"):
        bnet.loads("targets, factors\nA, B\nB, (A\n")


def test_a_change_makes_a_copy_and_keeps_the_rest() -> None:
    model = bnet.load("damage.bnet")
    text = Path("damage.bnet").read_text()
    changed = model.with_rule("Mdm2", "p53 & !Damage").with_pins({"Damage": 0, "p21": 0}).with_pins({"Damage": 1})
    assert changed.text == text.replace("Mdm2, p53", "Mdm2, p53 & !Damage") + "#@ pin Damage=1, p21=0\n"
    assert model.text == text


@pytest.mark.parametrize(
    ("node", "rule", "message"),
    [
        ("MDM2", "p53", "Did you mean `Mdm2`"),
        ("Mdm2", "P53", "Did you mean `p53`"),
        ("Mdm2", "p53 &", "damage.bnet:9:"),
        ("Mdm2", "p53\n#@ pin p53=1", "one line"),
    ],
)
def test_a_bad_rule_is_refused(node: str, rule: str, message: str) -> None:
    with pytest.raises(bnet.Error, match=message):
        bnet.load("damage.bnet").with_rule(node, rule)


def test_new_nodes_are_added_on_request() -> None:
    model = bnet.loads("targets, factors\nA, A\n").with_rule("B", "A & !Drug", new_nodes=True)
    assert model.rules == {"A": "A", "B": "A & !Drug", "Drug": None}


def test_a_model_is_saved_over_its_file_but_not_over_its_data() -> None:
    model = bnet.load("pathway/pathway.bnet").with_rule("S6", "ERK")
    model.save("pathway/pathway.bnet")
    assert bnet.load("pathway/pathway.bnet").rules["S6"] == "ERK"
    with pytest.raises(bnet.Error):
        model.save("pathway/pathway.sif")
    assert Path("pathway/pathway.sif").read_text().startswith("# A simplified")


@pytest.mark.parametrize("as_frame", [False, True])
def test_a_fitted_model_is_saved_in_another_folder(as_frame: bool) -> None:
    table = "pathway/timecourse.csv"
    fit = bnet.load("pathway/pathway.sif").calibrate(data=pd.read_csv(table) if as_frame else table)
    fit.model.save("fitted.bnet")
    saved = bnet.load("fitted.bnet")
    assert saved.rules == fit.to_dict()["networks"][0]
    assert ("timecourse.csv" in saved.text) != as_frame


def test_a_pickle_needs_none_of_the_model_s_files() -> None:
    model = bnet.load("pathway/pathway.bnet")
    pickled, expected = pickle.dumps(model), model.calibrate().to_dict()
    shutil.rmtree("pathway")
    fit = pickle.loads(pickled).with_pins({}).calibrate()
    assert fit.to_dict() == expected
    assert fit.model.rules["S6"] == expected["networks"][0]["S6"]
    with pytest.warns(bnet.ModelWarning, match="which is not here"):
        fit.model.save("fitted.bnet")


def test_a_model_finds_its_files_after_a_change_of_folder(monkeypatch: pytest.MonkeyPatch) -> None:
    model, prior = bnet.load("pathway/pathway.bnet"), bnet.load("pathway/pathway.sif")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    for fit in (model.calibrate(), prior.calibrate(data="../pathway/timecourse.csv")):
        fit.model.save("fitted.bnet")
        assert bnet.load("fitted.bnet").rules == fit.to_dict()["networks"][0]
    monkeypatch.chdir("../pathway")
    with pytest.raises(bnet.Error):
        model.save("pathway.sif")


def test_a_model_shows_its_network() -> None:
    html = bnet.load("damage.bnet")._repr_html_()
    assert "<table" in html and "<img" in html


def test_networkx_keeps_rules_signs_and_inputs() -> None:
    for model in (bnet.load("damage.bnet"), bnet.load("pathway/pathway.sif")):
        graph = model.to_networkx()
        back = bnet.from_networkx(graph)
        assert sorted(back.to_networkx().edges(data="sign")) == sorted(
            {*graph.edges(data="sign"), *((node, node, 1) for node in model.info().to_dict()["inputs"])}
        )
        assert stable_states(back) == stable_states(model)
        assert sorted(back.info().to_dict()["uncalibrated"]) == sorted(model.info().to_dict()["uncalibrated"])


def test_a_graph_that_no_model_can_hold_is_refused() -> None:
    with pytest.raises(bnet.Error, match="cannot name a node"):
        bnet.from_networkx(networkx.DiGraph([("NF-kB", "A")]))
    with pytest.raises(bnet.Error, match="Give 1, -1 or 0"):
        bnet.from_networkx(networkx.DiGraph([("A", "B", {"sign": "-"})]))
    with pytest.raises(bnet.Error, match="directed"):
        bnet.from_networkx(networkx.Graph([("A", "B")]))


def test_a_sif_in_a_string_names_no_file() -> None:
    bnet.loads("A\t1\tB\nB\t-1\tC\n").save("prior.bnet")
    assert bnet.load("prior.bnet").info().to_dict()["uncalibrated"] == ["B", "C"]


def test_aeon_reads_our_text_and_we_read_its() -> None:
    model = bnet.load("yeast.bnet")
    network = biodivine_aeon.BooleanNetwork.from_aeon(model.to_text("aeon"))
    found = biodivine_aeon.FixedPoints.symbolic(biodivine_aeon.AsynchronousGraph(network))
    assert found.cardinality() == len(stable_states(model))
    assert stable_states(bnet.loads(network.to_aeon())) == stable_states(model)


def test_mpbn_reads_our_text_and_we_read_its() -> None:
    model = bnet.load("yeast.bnet")
    network = mpbn.MPBooleanNetwork(model.to_text())
    assert sorted(sorted(state.items()) for state in network.fixedpoints()) == stable_states(model)
    assert stable_states(bnet.loads(network.source(sep=", "))) == stable_states(model)
