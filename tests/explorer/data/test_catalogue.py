"""Every definition, on the real source files."""

import csv
import re
import shutil

import numpy as np
import pytest
from scipy import sparse

import synthetic
from explorer import data
from explorer.data import definitions
from explorer.data.downloads import downloads
from explorer.settings import UserError
from tests.shared import shared


def lines_of(name, delimiter="\t"):
    with shared(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.mark.parametrize("name", data.suites()["paper"])
def test_a_definition_gives_its_shape_and_class_counts(name, monkeypatch):
    monkeypatch.setenv("PREFMAP_DATA", str(shared("data")))
    (line,) = (line for line in lines_of("data/datasets.tsv") if line["name"] == name)
    counts = re.search(r"(\d+) positive, (\d+) negative", line["recipe"]).groups()
    table = data.load(name)
    assert "{}x{}".format(*table.X.shape) == line["shape"]
    assert (str(np.sum(table.y == 1)), str(np.sum(table.y == -1))) == counts
    assert sparse.issparse(table.X) == (table.X.shape[1] == 8014)


MULTICLASS = {"iris": (150, 3), "wine3": (178, 3), "vehicle4": (846, 4), "glass6": (214, 6)}
MULTICLASS |= {"vowels": (3878, 5), "digits": (1797, 10), "mnist10": (3000, 10)}
MULTICLASS |= {"newsgroups4": (3970, 4)}


@pytest.mark.parametrize("name", data.suites()["multiclass"])
def test_a_set_of_many_classes_numbers_them_from_zero(name, monkeypatch):
    monkeypatch.setenv("PREFMAP_DATA", str(shared("data")))
    table, (rows, classes) = data.load(name), MULTICLASS[name]
    assert (len(table.y), len(table.classes)) == (rows, classes)
    assert np.unique(table.y).tolist() == list(range(classes))


def test_wdbc_and_wine_need_no_file_and_equal_the_published_ones():
    for name, file in (("wdbc", "breast-cancer-wisc-diag"), ("wine", "wine")):
        published = np.loadtxt(shared(f"data/fd/{file}_R.dat"), skiprows=1)
        np.testing.assert_allclose(data.load(name).X, published[:, 1:-1], atol=1e-4)
    assert not any(data.data_folder().iterdir())


def test_the_published_figures_addresses_and_hashes():
    paper = {line.pop("dataset"): line for line in lines_of("table2.csv", ",")}
    assert data.published_alc() == {n: {s: float(v) for s, v in paper[n].items()} for n in paper}
    sources = {line["file"]: line for line in lines_of("data/sources.tsv")}
    for file, download in downloads().items():
        addresses = tuple(filter(None, (sources[file][f"{k}_url"] for k in ("official", "pinned"))))
        if "scikit-feature" in addresses[0]:
            second = "thomasvf/scikit-feature/98687cddad86edef55ed0fcf6f6ffbea9710392a"
            addresses += (re.sub(r"jundongl/scikit-feature/\w+", second, addresses[0]),)
        assert (download.sha256, download.addresses) == (sources[file]["sha256"], addresses)


def test_suites_and_names_in_any_case():
    suites, sizes = data.suites(), {"paper": 49, "uci": 33, "letters": 6, "mnist": 3, "text": 7}
    assert {name: len({*suites[name]} & {*suites["paper"]}) for name in sizes} == sizes
    assert (suites["synthetic"], len(suites["quick"])) == (synthetic.names(), 5)
    assert data.expand(["LETTERij", "MNIST", "3vs5"]) == ["letterIJ", "3vs5", "5vs8", "7vs9"]
    with pytest.raises(UserError, match="Did you mean 'ionosphere'"):
        data.expand(["ionosfere"])


def test_a_set_that_the_paper_lacks_joins_its_own_suite_alone(monkeypatch):
    lines = definitions.declared("sets.tsv")
    new = lines[0] | {"name": "new"} | dict.fromkeys(definitions.PUBLISHED_STRATEGIES, "")
    monkeypatch.setattr(definitions, "declared", lambda _: [*lines, new])
    definitions.definitions.cache_clear()
    try:
        assert [suite for suite, names in data.suites().items() if "new" in names] == ["uci"]
        assert "new" not in data.published_alc()
    finally:
        definitions.definitions.cache_clear()


def test_a_damaged_source_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFMAP_DATA", str(tmp_path))
    (tmp_path / "libsvm").mkdir()
    shutil.copy(shared("data/libsvm/sonar_scale"), tmp_path / "libsvm/heart_scale")
    with pytest.raises(UserError, match="heart_scale is damaged or is another file"):
        data.load("heart")
    cached = {entry.name: entry.cached for entry in data.catalogue()}
    assert (cached["heart"], cached["sonar"]) == (True, False)
