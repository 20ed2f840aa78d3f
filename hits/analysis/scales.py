"""Works out a file's scale from its answers and from the flags."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches

from evalsite.errors import InputError
from evalsite.tables.text import comma_list
from hits.analysis.columns import Options
from hits.channels.mturk.results import EMPTY
from hits.reports.evidence import Scale

MAX_ANSWERS = 101
USUALLY_EMPTY = ("nan", "n/a", "#n/a")
SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
NUMBER = re.compile(r"[+-]?[0-9]{1,15}(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?")


def plain(answer: str) -> str:
    """What two spellings of one answer share: `Yes` and `yes`, or `4`, `4.0` and `4,0`."""
    answer = unicodedata.normalize("NFKC", answer)
    number = answer.replace("\N{MINUS SIGN}", "-").replace(",", ".")
    if NUMBER.fullmatch(number):
        return f"{float(number) + 0:.15g}"
    return " ".join(answer.casefold().split())


def missing(written: list[str], options: Options) -> list[str]:
    """The cells that hold no answer. Taken as answers, they would count as negative."""
    named = comma_list(",".join([options.positive, options.abstain, options.order]).casefold())
    blank = {*EMPTY, *(word for word in USUALLY_EMPTY if word not in named)}
    for cell in written:
        if SPREADSHEET_ERROR.fullmatch(cell) and cell.casefold() not in named:
            raise InputError(f"An answer is the spreadsheet error {cell}. Mend or empty its cell.")
    return [cell for cell in written if cell.casefold() in blank]


def spellings(often: Mapping[str, int]) -> dict[str, str]:
    """Each answer as written, and as it is shown: a number plainly, a word at its commonest."""
    commonest = {plain(text): text for text in sorted(often, key=lambda text: (often[text], text))}
    shown = {key: key if NUMBER.fullmatch(key) else text for key, text in commonest.items()}
    if len(shown) > MAX_ANSWERS:
        raise InputError(
            f"The answers take {len(shown):,} different values, and a scale may have "
            f"{MAX_ANSWERS}. Check --label, or round them."
        )
    return {text: shown[plain(text)] for text in often}


def listed(flag: str, text: str, seen: list[str], notes: list[str]) -> list[str]:
    """The flag's values. An answer that has commas of its own is taken whole."""
    known = {plain(value): value for value in seen}
    pieces = text.split(",")
    found = []
    while pieces:
        joined = (",".join(pieces[:end]) for end in range(len(pieces), 1, -1))
        whole = next(
            (
                longer
                for longer in joined
                if plain(longer) in known and not NUMBER.fullmatch(plain(longer))
            ),
            pieces[0],
        )
        del pieces[: whole.count(",") + 1]
        if value := whole.strip():
            found.append(known.get(plain(value), value))
    for value in (value for value in found if value not in seen):
        near = get_close_matches(value, [one for one in seen if one not in found], 1, 0.75)
        if near or (flag != "abstain" and set(found).isdisjoint(seen)):
            raise InputError(
                f"--{flag} has '{value}', and the answers are: {'; '.join(seen[:20])}."
            )
        notes.append(f"No rating has the answer '{value}' that --{flag} names.")
    return list(dict.fromkeys(found))


def scale_of(seen: list[str], options: Options, notes: list[str]) -> Scale:
    seen = sorted(seen)
    positive, abstaining, order = (
        listed(flag, getattr(options, flag), seen, notes)
        for flag in ("positive", "abstain", "order")
    )
    if both := set(positive) & set(abstaining):
        raise InputError(f"'{min(both)}' is in both --positive and --abstain. Keep one.")
    answers = [value for value in order or seen if value not in abstaining]
    if missing := [value for value in seen if value not in (*answers, *abstaining)]:
        raise InputError(f"--order lacks '{missing[0]}'. Add it there, or to --abstain.")
    words = [value for value in answers if not NUMBER.fullmatch(value)]
    numbers = [float(place) for place in range(len(answers))] if order else None
    ascending = [] if words else sorted(answers, key=float)
    is_numeric = not words and (not order or answers in (ascending, ascending[::-1]))
    if is_numeric:
        answers, numbers = ascending, list(map(float, ascending))
    elif not order and 0 < len(words) < len(answers) - 1:
        notes.append(f"'{words[0]}' is no number, so the scale has no order. See --abstain.")
    return Scale(
        values=answers + abstaining,
        positive=positive,
        abstaining=abstaining,
        numbers=numbers,
        has_mean=is_numeric,
    )
