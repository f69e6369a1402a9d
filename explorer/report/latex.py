"""A report as a LaTeX document that pdflatex compiles. Each tabular can be lifted into a paper."""

import re
import unicodedata
from collections.abc import Sequence

from explorer.report.document import Bold, Row, Section, Tabular
from explorer.settings.errors import printable

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=18mm]{geometry}
\usepackage{booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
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
        if section.tabular:  # which stays on one page with its heading
            parts = [r"\begin{minipage}{\linewidth}", *parts, _table(section.tabular)]
            parts.append(r"\end{minipage}\bigskip")
        blocks += parts
    return "\n\n".join([*blocks, "\\end{document}\n"])


def _table(tabular: Tabular) -> str:
    """It needs only booktabs and graphicx, and shrinks if it is still too wide or too tall."""
    spread = any("±" in entry for row in tabular.body for entry in row[1:])
    size, gap = (r"\scriptsize", 3) if spread else (r"\small", 6)
    columns = "@{}l" + rf"@{{\hspace{{{gap}pt}}}}r" * (len(tabular.header) - 1) + "@{}"
    footer = [r"\midrule", *map(_row, tabular.footer)] if tabular.footer else []
    lines = [
        rf"\begin{{center}}{size}",
        r"\resizebox*{!}{\ifdim\totalheight>.8\textheight.8\textheight\else\totalheight\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(map(_heading, tabular.header)) + r" \\",
        r"\midrule",
        *map(_row, tabular.body),
        *footer,
        r"\bottomrule",
        r"\end{tabular}%",
        r"}}\end{center}",
    ]
    return "\n".join(lines)


def _heading(name: str) -> str:
    """A strategy's settings go under its name, one to a line."""
    base, _, settings = name.partition("[")
    if not (base and settings.endswith("]")):
        return _escape(name)
    lines = [rf"\tiny {_escape(setting)}" for setting in settings[:-1].split(",")]
    return r"\shortstack[r]{" + r"\\".join([_escape(base), *lines]) + "}"


def _row(row: Row) -> str:
    label = _escape(re.sub("^Win/tie/loss", "W/T/L", row[0]))
    return " & ".join([label, *map(_figure, row[1:])]) + r" \\"


def _figure(entry: str) -> str:
    value, _, spread = entry.partition(" ± ")
    text = rf"\textbf{{{_escape(value)}}}" if isinstance(entry, Bold) else _escape(value)
    return text + rf"{{\tiny\textpm{spread.removeprefix('0')}}}" * bool(spread)


def _escape(text: str) -> str:
    spelt = "".join(map(_spell, unicodedata.normalize("NFC", printable(text))))
    spelt = re.sub(r"([-,'])(?=\1)", r"\1{}", spelt)  # or -- would become a dash
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", spelt)


def _spell(letter: str) -> str:
    """pdflatex stops at a letter that its fonts lack, so that one is written as its code."""
    if (letter < "\u0180" and letter not in _WITHOUT_GLYPH) or letter in _PUNCTUATION:
        return _SPELLINGS.get(letter, letter)
    return f"{{[U+{ord(letter):04X}]}}"
