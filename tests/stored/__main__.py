"""Keeps what this release stores, made from the bundled examples with simulated ratings."""

import gzip
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from benchmarks.installation import temporary

EXAMPLES = Path(__file__).parents[2] / "hits" / "demo"

(folder := Path(__file__).parent / version("evalsite")).mkdir()
with temporary(postgres=None) as site:
    site.run("import", "example-kb", EXAMPLES / "example-kb.csv")
    site.run("import", "comet-demo", EXAMPLES / "example-noisy-kb.csv")
    site.run("study", "create", EXAMPLES / "assertions.toml")
    site.run("simulate", "assertions")
    site.run("study", "withdraw", "assertions", 1)
    site.run("report", "assertions", "--format", "json", "--output", folder / "report.json")
    site.run("archive", "assertions", folder / "archive.zip")
    site.run("backup", folder / "backup.zip")
    with closing(sqlite3.connect(site.home / "db.sqlite3")) as database:
        database.execute("VACUUM")
    (folder / "db.sqlite3.gz").write_bytes(gzip.compress((site.home / "db.sqlite3").read_bytes()))
