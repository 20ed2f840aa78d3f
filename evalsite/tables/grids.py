"""Small tables of finished text, set for a terminal, Markdown or LaTeX."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """How many columns, from the left, hold text. The others hold numbers and align right."""
    spans: Sequence[tuple[str, int]] = ()
    """Headings above the number columns, each with how many it covers. LaTeX only."""
    links: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """By row and column. Pages only."""

    def linked_rows(self) -> list[list[tuple[str, str]]]:
        return [
            [(cell, self.links.get((line, column), "")) for column, cell in enumerate(row)]
            for line, row in enumerate(self.rows)
        ]


def width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def aligned(lines: Sequence[Sequence[str]], text_columns: int) -> list[list[str]]:
    lines = [[" ".join(cell.split()) for cell in line] for line in lines]
    widths = [max(map(width, column)) for column in zip(*lines, strict=True)]

    def pad(index: int, cell: str) -> str:
        space = " " * (widths[index] - width(cell))
        return cell + space if index < text_columns else space + cell

    return [[pad(index, cell) for index, cell in enumerate(line)] for line in lines]


def as_text(grid: Grid) -> str:
    header, *rows = aligned([grid.header, *grid.rows], grid.text_columns)
    rule = ["─" * width(cell) for cell in header]
    return "\n".join("  ".join(line).rstrip() for line in [header, rule, *rows])


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", " ".join(text.split()))


def as_markdown(grid: Grid) -> str:
    escaped = [[markdown_text(cell) for cell in line] for line in [grid.header, *grid.rows]]
    header, *rows = aligned(escaped, grid.text_columns)
    rule = [
        "-" * max(1, width(cell) - 1) + ("-" if index < grid.text_columns else ":")
        for index, cell in enumerate(header)
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *rows])


def raised(text: str) -> str:
    """A superscript. LaTeX only."""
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
        rules += [rf"\cmidrule(lr){{{last + 1}-{last + columns}}}"] * bool(title)
        last += columns
    return [" & ".join(headings) + r" \\", " ".join(rules)] if grid.spans else []
