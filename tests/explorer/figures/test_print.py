"""What a journal and a reader need of a figure."""

import io
import itertools
import subprocess
import sys

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text
from PIL import Image
from pypdf import PdfReader

import strategies
from explorer import figures
from explorer.benchmark import summarise
from explorer.data import load, read_upload
from explorer.figures import palette
from explorer.figures.drawing.style import print_style
from explorer.maps import Grid, score_map
from explorer.settings import Display, RunSettings, UserError
from explorer.trial import make_trial, run_strategy
from tests.explorer.benchmark import made_up
from tests.explorer.data.sample import as_csv, patients

NINE = "entropy,eer,maxer,ceer,fivr,evr,mli,mmc,aal"
THREE = "gaussians,clusters,tilted-u"
LONG = "a strategy with a very long name that goes on and on and on"
QUICK = {"resolution": 16, "size": 40, "budget": 8}

LAYOUTS = {
    "one panel": ("score", {"strategies": "eer"}),
    "crowded": ("trajectory", {"strategies": "entropy", "size": 400, "budget": 40}),
    "filmstrip": ("score", {"strategies": "eer,mli", "step": "0,2,4,8"}),
    "27 panels": ("preference", {"dataset": THREE, "strategies": NINE, "repetitions": 2}),
    "long names": ("difference", {"strategies": [LONG, "eer", "mmc"], "repetitions": 8}),
    "real data": ("score", {"dataset": "wine,xor", "strategies": "random,eer"}),
    "classes": ("score", {"dataset": "digits", "strategies": "entropy[batch=[2,4]]", "step": 2}),
    "corners": ("corners", {}),
    "likeness": ("likeness", {"strategies": [LONG, *NINE.split(",")], "repetitions": 2}),
    "curves": ("curves", None),
    "ranks": ("ranks", None),
    "cost": ("cost", None),
}


def drawn_texts(figure):
    """Each text that reaches the page, with its box."""
    boxes, draw = {}, Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_window_extent(renderer)
        draw(text, renderer)

    with pytest.MonkeyPatch.context() as patch, print_style():
        patch.setattr(Text, "draw", record)
        FigureCanvasAgg(figure).draw()
    return boxes


@pytest.mark.parametrize(("width", "millimetres"), [("column", 85), ("page", 175), ("120", 120)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_text_is_8_points_and_neither_overlaps_nor_is_clipped(layout, width, millimetres, results):
    strategies.strategy(lambda state, x: x.p, name=LONG)
    kind, settings = LAYOUTS[layout]
    given = {"results": results} if settings is None else QUICK | settings
    figure = figures.prepare(kind, width=width, **given).figure()
    assert figure.get_figwidth() * 25.4 == pytest.approx(millimetres)
    texts = drawn_texts(figure)
    assert {text.get_fontsize() for text in texts} == {8}
    # A text's box includes room for accents and descenders, of which a point may be shared.
    boxes = {text: box.padded(-figure.dpi / 72) for text, box in texts.items()}
    clipped = [t for t, box in boxes.items() if figure.bbox.count_contains(box.corners()) < 4]
    touching = [(a, b) for a, b in itertools.combinations(boxes, 2) if boxes[a].overlaps(boxes[b])]
    assert (clipped, touching) == ([], [])


def test_twenty_crowded_queries_all_have_their_numbers():
    figure = figures.draw("trajectory", strategies="entropy")
    assert sorted(int(text.get_text()) for text in figure.axes[0].texts) == list(range(1, 21))


def test_a_nine_panel_pdf_is_small_with_embedded_fonts_and_only_the_maps_as_images():
    content = figures.prepare("score", strategies=NINE).to_bytes("pdf")
    (page,) = PdfReader(io.BytesIO(content)).pages
    assert len(content) < 1_000_000
    assert len(page.images) == 9 + 1  # and the colour bar
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]
    assert b"/Type3" not in content
    assert "(i) aal" in page.extract_text()


@pytest.mark.parametrize("colours", [palette.SCORE, palette.PREFERENCE])
def test_a_map_reads_in_greyscale(colours):
    grey = colours(np.linspace(0, 1, 20))[:, :3] @ [0.299, 0.587, 0.114]
    assert (np.diff(grey) < 0).all()


def test_a_map_goes_into_the_callers_axes_with_the_screens_colours():
    ax = Figure().subplots(1, 2)[1]
    assert figures.draw("score", strategies="ueer", step=3, ax=ax) is ax.figure
    trial = make_trial(load("gaussians"), RunSettings())
    queried = run_strategy(trial, "ueer").queried[:3]
    expected = score_map(trial, "ueer", queried, Grid.around(trial.points, 128)).shades("rank")
    (image,) = ax.images
    np.testing.assert_array_equal(image.get_array(), expected)
    assert (image.cmap, image.origin) == (palette.SCORE, "lower")
    with pytest.raises(UserError, match="One Axes holds one map"):
        figures.draw("score", ax=ax, **QUICK)


def test_users_names_come_out_as_typed():
    name, classes = r"$x_1$ 5% <b>", ("$a_b$", r"100% \\ <i>")
    strategies.strategy(lambda state, x: x.p, name=name)
    frame = patients().rename(columns={"weight": "$/kg_$"})[["$/kg_$", "visits", "outcome"]]
    table = read_upload("a.csv", as_csv(frame.replace(["ill", "well"], classes)))
    picture = figures.prepare("score", dataset="a.csv", sources={"a.csv": table}, strategies=name)
    text = PdfReader(io.BytesIO(picture.to_bytes("pdf"))).pages[0].extract_text()
    assert [typed for typed in (name, *classes, "$/kg_$") if typed not in text] == []


def test_a_fallback_font_without_a_bold_face_causes_no_warning(tmp_path):
    font = TTFont(findfont("DejaVu Sans"))
    for record in font["name"].names:
        record.string = record.toUnicode().replace("DejaVu Sans", "Droid Sans Fallback")
    font.save(tmp_path / "fallback.ttf")
    code = """
from matplotlib.font_manager import fontManager
fontManager.addfont("fallback.ttf")
from explorer.figures.drawing.style import FONTS
from explorer.figures.drawing.text import width_of
print("Droid Sans Fallback" in FONTS, width_of("title", bold=True) > 0)
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("True True\n", "")


def test_a_run_as_a_gif(command):
    assert command("figure", "score", "--strategies", "eer", "--budget", 3, "-o", "run.gif")[0] == 0
    with Image.open("run.gif") as animation:
        assert animation.n_frames == 4


def test_strategies_shown_together_differ_in_colour_and_those_built_in_keep_theirs():
    colours = palette.strategy_colours([*strategies.names(), "mine", "loss:best"])
    assert len(set(colours.values())) == len(colours)
    gaps = to_rgba_array(list(colours.values())) - to_rgba_array(palette.PLAYER)
    assert np.linalg.norm(gaps, axis=1).min() > 0.2  # the player may meet any of them
    assert palette.strategy_colours(["aal"]) == {"aal": colours["aal"]}


def words_in(figure):
    return {text.get_text() for text in drawn_texts(figure)}


def test_the_key_has_nothing_that_the_panels_lack():
    assert {"Boundary", "7"} <= words_in(figures.draw("trajectory", strategies="mmc", budget=7))
    bare = figures.draw("trajectory", dataset="wine", strategies="mmc", budget=7, hide="numbers")
    assert not {"Boundary", "7"} & words_in(bare)


@pytest.mark.parametrize(
    ("majority", "words", "bottom"), [(0.5, "majority 0.50", 0.85), (0.88, "Majority class", 0.87)]
)
def test_a_far_majority_rate_is_written_and_leaves_the_curves_their_room(majority, words, bottom):
    stored = made_up.results({"a": {"eer": [[0.9, 0.95, 0.99]]}}, majority_rate=majority)
    figure = figures.KINDS["curves"].build(summarise(stored), Display()).frames[0].figure()
    assert words in words_in(figure)
    assert bottom < figure.axes[0].get_ylim()[0] < 0.9
