"""The errors of Nguyen and Razniewski 2022, section 4.2, that a rule can find."""

import polars as pl

KINDS = {
    "copying": "Subject copying",
    "quantity": "Conflicting quantities",
    "plural": "Singular and plural",
}
NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
QUANTITY = r"\b(?:\d+|twenty|hundred|thousand|million)\b"


def singular(text: pl.Expr) -> pl.Expr:
    """Not always a word, but the same for a noun and its regular plural."""
    text = text.str.replace_all(r"(\w\w)(?:ies|ie|y)\b", "${1}y")
    text = text.str.replace_all(r"(ch|sh|x|ss|o)es?\b", "${1}")
    return text.str.replace_all(r"(\w[^\Wsui])s\b", "${1}")


def marked(frame: pl.DataFrame) -> pl.DataFrame:
    """With a column for each kind. The frame is in lower case, best first."""
    subject, object = pl.col("stem"), pl.col("shape")
    stems = frame.select(pl.col("subject").unique()).with_columns(stem=singular(pl.col("subject")))
    frame = frame.join(stems, "subject", maintain_order="left")
    frame = frame.with_columns(
        shape=singular(pl.col("object")),
        list=pl.col("subject").hash() ^ pl.col("predicate").to_physical().hash(1),
    )
    digits = {word: str(number) for number, word in enumerate(NUMBERS, 1)}
    counted = frame.filter(
        pl.col("object").str.contains(rf"\b(?:{'|'.join(NUMBERS)})\b|{QUANTITY}")
    )
    words = object.str.split(" ").list.eval(pl.element().replace(digits)).list.join(" ")
    counted = counted.select("id", "list", words).with_columns(
        rest=object.str.replace_all(QUANTITY, "#")
    )
    conflicting = counted.filter(object.n_unique().over("list", "rest") > 1)["id"]
    return frame.with_columns(
        copying=(" " + object + " ").str.contains(" " + subject + " ", literal=True),
        quantity=pl.col("id").is_in(conflicting.implode()),
        plural=~(pl.col("list") ^ object.hash(2)).is_first_distinct(),
    ).drop("stem", "shape", "list")
