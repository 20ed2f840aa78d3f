"""Small tables as LaTeX that plain pdfLaTeX can set, whatever their text."""

import re
import unicodedata
from collections.abc import Sequence

from evalsite.tables.grids import Grid

RAISE, LOWER = "\ud800", "\ud801"  # no text that was read as UTF-8 can hold these
LATEX_SPECIALS = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},  # `\\` would read them as options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "–": "--",
    **dict(zip("—‘’“”…", ["---", "`", "'", "``", "''", r"\ldots{}"], strict=True)),
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "ł": r"\l{}", "Ł": r"\L{}"},
    **{"×": r"$\times$", "±": r"$\pm$", "→": r"$\to$", "≤": r"$\le$", "≥": r"$\ge$"},
    RAISE: r"\textsuperscript{",
    LOWER: "}",
}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
GREEK = re.compile(
    r"GREEK (?:SMALL LETTER (?!OMICRON)|CAPITAL LETTER (?=GA|DE|TH|LA|X|P|S|U|OME))(\w+)"
)


def raised(text: str) -> str:
    """A superscript."""
    return f"{RAISE}{text}{LOWER}" if text else ""


def latex_letter(letter: str) -> str:
    """In what plain pdfLaTeX can set. Where it has no glyph, the code point stands in."""
    if letter in LATEX_SPECIALS or " " <= letter <= "~":
        return LATEX_SPECIALS.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return rf"\{ACCENTS[marks[0]]}{{{base}}}"
    if greek := GREEK.fullmatch(unicodedata.name(letter, "")):
        name = greek[1].lower().replace("lamda", "lambda")
        return f"$\\{name.capitalize() if letter.isupper() else name}$"
    return f"{{[}}U+{ord(letter):04X}{{]}}"


def latex_text(text: str) -> str:
    return "".join(map(latex_letter, unicodedata.normalize("NFC", " ".join(text.split()))))


def as_latex(grid: Grid, caption: str) -> str:
    """A booktabs table. With two text columns, rows are grouped under the first."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    body = []
    for index, row in enumerate(grid.rows):
        if grid.text_columns > 1 and index and row[0] == grid.rows[index - 1][0]:
            body.append(line(["", *row[1:]]))
        else:
            body += [r"\midrule"] if grid.text_columns > 1 or not index else []
            body.append(line(row))
    alignment = "l" * grid.text_columns + "r" * (len(grid.header) - grid.text_columns)
    opening = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
    closing = [r"\bottomrule", r"\end{tabular}", rf"\caption{{{latex_text(caption)}}}"]
    return "\n".join(
        [*opening, *latex_spans(grid), line(grid.header), *body, *closing, r"\end{table}"]
    )


def latex_spans(grid: Grid) -> list[str]:
    headings, rules = [""] * grid.text_columns, []
    last = grid.text_columns
    for title, columns in grid.spans:
        headings.append(rf"\multicolumn{{{columns}}}{{c}}{{{latex_text(title)}}}")
        if title:
            rules.append(rf"\cmidrule(lr){{{last + 1}-{last + columns}}}")
        last += columns
    return [" & ".join(headings) + r" \\", " ".join(rules)] if grid.spans else []
