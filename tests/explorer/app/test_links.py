"""What a link may say. No browser."""

import pytest

from explorer.app.state.link import _OWN, Link, read_link
from explorer.settings import OPTIONS
from tests.command import ROOT
from tests.explorer.app.screen import Screen


def test_a_link_from_version_0_1_0_opens_whole():
    query = (ROOT / "tests/fixtures/0.1.0/link.txt").read_text().strip().partition("?")[2]
    screen = Screen(query)
    link = screen.link
    assert (screen.tab.notices, len(link["edits"]), link["C"], link.probe) == ([], 4, 10, (0.5, -1))
    assert (screen.starts(), link["picks"]) == ([4, 50], (11, 12))
    assert sorted(link.query.split("&")) == sorted(query.split("&"))


def test_a_bad_value_is_named_and_the_rest_applies():
    screen = Screen("C=-3&size=30&strategies=uer,mmc&edits=drop_999,drop_2&x=1&seed=4")
    for part in ("-3", "Did you mean 'ueer'", "point 999", "'x'"):
        assert part in " ".join(screen.tab.notices)
    assert screen.link == Link().with_(size=30, strategies="mmc", edits="drop_2", seed=4)


@pytest.mark.parametrize("name", [*OPTIONS, *_OWN])
def test_no_value_of_any_parameter_harms_the_others(name):
    other = "seed" if name != "seed" else "budget"
    for value in ("no/such thing", "", "9" * 5000, "-1e999", "%00"):
        link, problems = read_link(f"{name}={value}&{other}=3", [])
        assert link[other] == 3
        assert all(len(problem) < 500 for problem in problems)
        assert problems or read_link(link.query, []) == (link, [])


def test_a_link_never_reads_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("table", "table.csv"):
        (tmp_path / name).write_text("a,y\n" + "1,0\n2,1\n" * 5)
        for spelling in (name, tmp_path / name):
            link, problems = read_link(f"dataset={spelling}&plugin={spelling}&results={name}", [])
            assert (link, len(problems)) == (Link(), 3)
