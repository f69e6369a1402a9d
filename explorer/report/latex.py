"""A report as a LaTeX document that pdflatex compiles. Each tabular can be lifted into a paper."""

import re
import unicodedata
from collections.abc import Sequence

from explorer.report.document import Bold, Grid, Row, Section
from explorer.settings.errors import printable

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=18mm]{geometry}
\usepackage{booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
% Shrinks a table that is too wide or too tall for the page.
\newcommand{\fitted}[1]{%
  \resizebox*{!}{\ifdim\totalheight>.8\textheight.8\textheight\else\totalheight\fi}{%
    \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}}
\begin{document}"""

_SPELLINGS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    # Braces keep these from joining their neighbours, or the \\ that ends the row before.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
}
_WITHOUT_GLYPH = "ĦħĸĿŀŉŦŧſ"
_PUNCTUATION = "–—‘’“”…€"


def as_latex(sections: Sequence[Section]) -> str:
    blocks = [_PREAMBLE]
    for section in sections:
        parts = [rf"\section*{{{_escape(section.title)}}}", *map(_escape, section.paragraphs)]
        if section.grid:  # which stays on one page with its heading
            parts = [r"\begin{minipage}{\linewidth}", *parts, _table(section.grid)]
            parts.append(r"\end{minipage}\bigskip")
        blocks += parts
    return "\n\n".join([*blocks, "\\end{document}\n"])


def _table(grid: Grid) -> str:
    footer = [r"\midrule", *map(_row, grid.footer)] if grid.footer else []
    lines = [
        r"\begin{center}\small\fitted{%",
        rf"\begin{{tabular}}{{l{'r' * (len(grid.header) - 1)}}}",
        r"\toprule",
        _row(grid.header),
        r"\midrule",
        *map(_row, grid.body),
        *footer,
        r"\bottomrule",
        r"\end{tabular}%",
        r"}\end{center}",
    ]
    return "\n".join(lines)


def _row(row: Row) -> str:
    entries = (rf"\textbf{{{_escape(e)}}}" if isinstance(e, Bold) else _escape(e) for e in row)
    return " & ".join(entries) + r" \\"


def _escape(text: str) -> str:
    spelt = "".join(map(_spell, unicodedata.normalize("NFC", printable(text))))
    spelt = re.sub(r"([-,'])(?=\1)", r"\1{}", spelt)  # or -- would become a dash
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", spelt)


def _spell(letter: str) -> str:
    """pdflatex stops at a letter that its fonts lack, so that one is written as its code."""
    if (letter < "\u0180" and letter not in _WITHOUT_GLYPH) or letter in _PUNCTUATION:
        return _SPELLINGS.get(letter, letter)
    return f"{{[U+{ord(letter):04X}]}}"
