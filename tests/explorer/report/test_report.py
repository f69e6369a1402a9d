import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

from explorer.benchmark import Key, summarise
from explorer.data import ColumnRole, Roles
from explorer.report import answer, brief, render
from explorer.settings import Reading, UserError
from explorer.spreadsheet import csv_text
from tests.explorer.benchmark import made_up

FORMATS = ["text", "markdown", "latex", "csv", "html"]
NONE_RECOMMENDED = "So no strategy can be recommended from this data."
MEANS = {"random": 0.7, "eer": 0.6, "ueer": 0.8}
AWKWARD = [
    "<script>alert(1)</script>&amp;",
    r"\input{x} 50% $a_b^c$ #1 ~ {",
    "[a](http://b) **c** `d` e|f",
    "=1+1",
    "@a;-2+3",
    "* a--b",
    "1. café",
]


def summary_of(table, **details):
    return summarise(made_up.results(table, **details))


def awkward(names=AWKWARD):
    results = made_up.noisy(names, {"random": 0.6} | dict.fromkeys(names, 0.7), 3, kind="own")
    return summarise(replace(results, failures={Key(names[0], names[1], 9): names[0]}))


def words(text):
    return " ".join(text.split())


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


def test_the_table_is_the_papers():
    table = {
        "easy": {"random": [0.90, 0.92], "eer": [0.91, 0.90], "ueer": [0.92, 0.912]},
        "hard": {"random": [0.50, 0.60], "eer": [0.40, 0.502], "ueer": [0.60, 0.704]},
    }
    lines = [words(line) for line in brief(summary_of(table)).splitlines()]
    rows = [line for line in lines[lines.index("Set majority random eer ueer") :] if line[0] != "-"]
    assert rows[1:] == [
        "easy 0.500 0.910* 0.905* 0.916*",
        "hard 0.500 0.550 0.451 0.652*",
        "Mean 0.500 0.730 0.678 0.784",
        "Average rank 2.00 3.00 1.00",
        "Win/tie/loss vs random 0/1/1 1/1/0",
        "Win/tie/loss vs eer 1/1/0",  # on easy t is 11, short of the 12.7 that two trials need
    ]


def test_the_post_hoc_test_names_who_is_ahead():
    text = words(render(summarise(made_up.noisy("abcdef", MEANS))))
    assert "chi-squared 12.0, 2 degrees of freedom, p = 0.002" in text
    assert "at least 1.35 apart. ueer ranks ahead of eer. Label savings" in text


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("table", "statement"),
    [
        ({"random": [0.5], "eer": [0.9], "mli": [0.7]}, "A single trial allows no test"),
        ({"random": [1, 1], "eer": [1, 1], "mli": [1, 1]}, "identical results on a and b"),
        ({"eer": [0.5, 0.6]}, "Savings need random"),
        ({"random": [0.5, 0.6, None], "eer": [0.5, 0.7, 0.9]}, "Unfinished: 10 of 12 cells"),
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_thin_results_get_a_plain_statement(table, statement, format):
    text = render(summary_of({"a": table, "b": table}, kind="own"), format)
    assert not re.search(r"\b(nan|inf|None(?! does)|win(?![/,]))\b", text)
    if format != "csv":  # which holds numbers alone
        assert statement in words(text)


def test_an_empty_summary_is_refused_with_the_reason():
    with pytest.raises(UserError, match=r"nothing to report yet\. Unfinished: 0 of 1 cells"):
        render(summary_of({"a": {"random": [None]}}))


def test_csv_has_a_row_for_each_set_and_strategy():
    summary = summary_of({"wdbc": {"random": [0.5, 0.6], "x": [0.3, 0.401]}})
    text = render(summary, "csv", against_paper=True)
    assert text.startswith("dataset,strategy,trials,alc,")
    random, other = csv.DictReader(io.StringIO(text))
    assert (random["trials"], float(random["alc"]), random["best"]) == ("2", 0.55, "1")
    assert (other["vs_random"], other["labels_saved"], other["paper_alc"]) == ("loss", "", "")
    assert float(random["paper_alc"]) == 0.938


def test_against_the_paper_gives_both_figures_and_the_gaps():
    # Table II has 0.581 and 0.599 for hill, and 0.586 and 0.578 for planning.
    table = {
        "hill": {"random": [0.591], "ueer": [0.549], "entropy": [0.9]},
        "planning": {"random": [0.586], "ueer": [0.598], "entropy": [0.9]},
    }
    text = words(render(summary_of(table), against_paper=True))
    assert "hill 0.591 (0.581) 0.549 (0.599)" in text
    assert "Mean gap +0.005 -0.015" in text
    assert "mean absolute gap is 0.0200, and 3 of 4 figures lie within 0.03" in text
    assert "paper's: ueer on hill -0.050, ueer on planning +0.020," in text
    with pytest.raises(UserError, match="no figure for these"):
        render(summarise(made_up.results(table, kind="own"), "accuracy"), against_paper=True)


def answer_to(results, measure=None, **dataset):
    (name,) = results.datasets
    results = replace(results, datasets={name: replace(results.datasets[name], **dataset)})
    summary = summarise(results, measure)
    return answer(summary, summary.sets[0])


def csv_rows(summary, **options):
    return list(csv.DictReader(io.StringIO(render(summary, "csv", **options))))


def test_the_report_on_a_users_file_ends_with_the_answer():
    results = made_up.noisy(["mine.csv"], MEANS | {"ueer": 0.81}, kind="own")
    headline, gain, loss, basis = answer_to(results).paragraphs
    assert headline == "ueer beats random sampling on this data (yes against no)."
    assert re.match(r"ueer gains 1[01]\.\d\d points of balanced accuracy", gain)
    assert "p < 0.001, allowing for 2 strategies tried" in gain
    assert "saves 5 labels (95% interval" in gain  # 0.11 ahead, on curves that rise by 0.02 a query
    assert loss.startswith("Worse than random: eer (by ")
    assert "10 trials of 10 queries, after which the pool ran out" in basis
    assert words(render(summarise(results))).endswith(basis)
    said = [(row["beats_random"], row["labels_saved"]) for row in csv_rows(summarise(results))]
    assert said == [("0", ""), ("0", ""), ("1", "5")]
    assert "suits" not in render(summarise(made_up.noisy(["wine"], MEANS)))


def test_a_win_under_another_model_is_not_said_to_beat_plain_random():
    means = {"random": 0.88, "random[model=svm]": 0.7, "entropy[model=svm]": 0.8}
    said = answer_to(made_up.noisy(["a"], means, kind="own"))
    assert said.headline.endswith("(yes against no) with the same classifier and batch.")


def test_a_lead_over_random_is_no_win_below_guessing():
    results = made_up.noisy(["a"], MEANS, kind="own", majority_rate=0.97)
    said = answer_to(results, "accuracy")
    assert said.paragraphs[0].startswith("No strategy learns more than chance")
    assert "guessing scores 97.0%" in said.paragraphs[0]
    assert (said.headline, said.details) == (NONE_RECOMMENDED, ())
    ueer = csv_rows(summarise(results, "accuracy"))[-1]
    assert (ueer["vs_random"], ueer["beats_random"], ueer["labels_saved"]) == ("win", "0", "")


def test_a_narrow_win_counts_alone_but_not_among_many_strategies():
    table = {"random": [0.8] * 3, "lucky": [0.82, 0.83, 0.84]}
    assert answer_to(made_up.results({"a": table}, kind="own")).headline.startswith("lucky beats")
    many = answer_to(made_up.results({"a": table | dict.fromkeys("xy", (0.8,) * 3)}, kind="own"))
    assert many.headline.startswith("None does")
    assert many.details == ("Not distinguishable from random in 3 trials: lucky, x and y.",)


def test_what_undermines_an_answer_comes_before_it():
    results = made_up.noisy(["a"], MEANS, kind="own")
    roles = Roles((ColumnRole("churn", "label", ""),), Reading(), (), ("left_on",), 2975)
    leaky = answer_to(results, roles=roles)
    assert "left_on alone predicts the label" in leaky.paragraphs[0]
    assert leaky.paragraphs[1].startswith("ueer beats random")
    assert "the column churn" in leaky.basis
    assert "2,975 rows without a label" in leaky.basis
    small = answer_to(results, rows=25, classes={"no": 13, "yes": 12})
    assert re.search("^25 labelled rows.* 10 queries are too few to tell", small.paragraphs[0])
    assert small.headline == NONE_RECOMMENDED


def test_savings_across_sets_count_every_set():
    fast, slow = (made_up.noisy([n], {"random": 0.7, "x": x}) for n, x in [("a", 0.81), ("b", 0.6)])
    parts = {name: getattr(fast, name) | getattr(slow, name) for name in ("datasets", "cells")}
    text = words(render(summarise(replace(fast, **parts))))
    assert "b no clear saving" in text
    assert "Clear savings 1 of 2 Median of all sets 2.5" in text


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_says_that_versions_are_mixed(format):
    results = made_up.noisy(["a"], MEANS)
    assert "9.9" not in render(summarise(results), "text")
    key = Key("a", "eer", 3)
    results.cells[key] = replace(results.cells[key], version="9.9.9")
    assert "0.1.0 and 9.9.9" in words(render(summarise(results), format))


def test_ones_own_method_against_each_of_the_others():
    summary = summarise(made_up.noisy("abcdefg", MEANS), rename={"UEER": "Ours", "a": "First"})
    text = words(render(summary, against="ueer", sd=True))
    assert re.search(r"random eer Ours -+ First 0\.500 0\.\d{3} ± 0\.0", text)
    # Seven leads of one sign have p = 2 / 2⁷, and there are two tests.
    assert re.search(r"random 7/0/0 \+0\.\d+ 0\.016 0\.031 eer 7/0/0 \+0\.[12]", text)
    assert "ueer" not in text
    rows = csv_rows(summary, against="ueer")[:3]
    assert [row["vs_against"] for row in rows] == ["loss", "loss", ""]


@pytest.mark.parametrize(
    ("rename", "message"), [({"uer": "x"}, "Did you mean"), ({"eer": "ueer"}, "two things")]
)
def test_a_wrong_renaming_is_refused(rename, message):
    with pytest.raises(UserError, match=message):
        summarise(made_up.noisy("a", MEANS), rename=rename)


def test_html_is_one_page_on_which_names_stay_text():
    page = Page(render(awkward(), "html"))
    assert page.tags.count("svg") == 2 + len(AWKWARD)
    assert not {"script", "img", "iframe"} & set(page.tags)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert set(AWKWARD) <= set(page.texts)


def test_names_stay_text_in_markdown():
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = Page(renderer.render(render(awkward(), "markdown")))
    assert set(page.tags) == {"h2", "p", "table", "thead", "tbody", "tr", "th", "td", "strong"}
    for name in AWKWARD:
        assert name in page.texts
        assert any(text.startswith(f"{name} gains") for text in page.texts)


def test_names_are_no_formulas_in_csv():
    text = render(awkward(), "csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["dataset"].replace("'", "") for row in rows} == set(AWKWARD)
    names = [row[column] for row in rows for column in ("dataset", "strategy")]
    assert not any(name.startswith(tuple("=+-@")) for name in names)


def test_a_header_is_no_formula_and_a_number_in_text_stays_a_number():
    text = csv_text(["=a", "b", "c", "d"], [["-1.5", "+1", "-2,5e-3", "-1+1"]])
    assert text == """'=a,b,c,d\n-1.5,+1,"-2,5e-3",'-1+1\n"""


def test_control_characters_do_not_reach_the_terminal():
    assert "a [2J b" in brief(awkward(["a\x1b[2J\nb", "c"]))


def compiled(folder, source):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    (folder / "report.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "report.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    assert run.returncode == 0, run.stdout
    return run.stdout.decode(errors="replace")


@pytest.mark.parametrize(("sd", "size"), [(False, ""), (True, r"\scriptsize")])
def test_nine_strategies_fit_a_two_column_papers_wide_table_unshrunk(tmp_path, sd, size):
    names = ["random", "entropy", "eer", "ueer", "mli", "umli", "maxer", "ceer[alpha=2]", "mmc"]
    sets = ["religionatheism", *map(str, range(48))]
    report = render(summarise(made_up.noisy(sets, dict.fromkeys(names, 0.7), 3)), "latex", sd=sd)
    table = re.search(r"\\begin{tabular}.*?\\end{tabular}", report, re.DOTALL)[0]
    paper = r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}Text"
    paper += rf"\begin{{table*}}{size}{table}\end{{table*}}\end{{document}}"
    assert "Overfull \\hbox" not in compiled(tmp_path, paper)


@pytest.mark.parametrize("size", ["awkward names", "49 sets and 14 strategies"])
def test_latex_compiles_and_fits_the_page(tmp_path, size):
    if size == "awkward names":
        latin = "".join(map(chr, range(0x21, 0x180)))
        summary = awkward([*AWKWARD, "数据"])
        summary = replace(summary, notes=(" ".join(latin), *summary.notes))
        expected = ["<script>alert(1)</script>&amp;", "50%", "a--b", "[U+6570]"]
    else:
        means = {"random": 0.6} | {f"strategy{n}": 0.6 + n / 100 for n in range(13)}
        summary = summarise(made_up.noisy([f"set{n}" for n in range(49)], means, 3))
        expected = ["set48", "strategy12"]
    log = compiled(tmp_path, render(summary, "latex"))
    assert size == "awkward names" or "Overfull" not in log
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert [piece for piece in expected if piece not in text.replace(" ", "")] == []
