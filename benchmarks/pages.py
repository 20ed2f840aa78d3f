"""The researcher's pages over HTTP, at the papers' size: python -m benchmarks.pages"""

import time
from statistics import median

import httpx
import typer

from benchmarks import inputs
from benchmarks.installation import Installation, measure, temporary

JOIN = "/browse/join/?s1=%3Fa&p1={}&o1=%3Fb&s2=%3Fb&p2={}&o2=%3Fc"


def show(client: httpx.Client, title: str, paths: list[str]) -> None:
    """The first request, which may fill a cache, and the median and worst of the others."""
    times = []
    for path in paths:
        started = time.perf_counter()
        client.get(path).raise_for_status()
        times.append(1000 * (time.perf_counter() - started))
    first, *rest = times
    print(f"{title}: {median(rest):.0f} ms (first {first:.0f}, worst {max(rest):.0f})", flush=True)


def logged_in(site: Installation, address: str) -> httpx.Client:
    client = httpx.Client(base_url=address, timeout=600, trust_env=False)
    client.get(site.run("login").strip())
    return client


def browsing(site: Installation, size: int) -> None:
    for seed in range(6):
        file = inputs.write_assertions(site.home / "in.csv", size, seed, linked=True)
        site.run("import", f"system-{seed}", file)
        seconds, megabytes = measure(site, "browse", "common", f"system-{seed}")
    print(f"building one index: {seconds:.1f} s, {megabytes:.0f} MB")
    subjects = [line.split(",")[0] for line in file.read_text().splitlines()[1 :: size // 20]]
    words = [subject.split()[0] for subject in subjects]
    with site.serving("--web-only", "--web-processes", 1) as server:
        client = logged_in(site, server.address)
        show(client, "subject, 6 systems", [f"/browse/?subject={name}" for name in subjects])
        show(client, "suggestions", [f"/browse/suggestions?subject={word[:2]}" for word in words])
        show(client, "search", [f"/browse/search/?words={word}" for word in words])
        show(client, "search for a letter", [f"/browse/search/?words={word[0]}" for word in words])
        show(client, "global rank", [f"/browse/search/?page={997 * n + 1}" for n in range(20)])
        show(client, "a subject's ranks", [f"/browse/search/?subject={name}" for name in subjects])
        show(client, "common objects", ["/browse/common/", "/browse/common/?predicate=HasA"] * 5)
        show(client, "join, one pattern", ["/browse/join/?s1=%3Fx&p1=CapableOf&o1=eat+%3Fx"] * 5)
        show(client, "join, two patterns", [JOIN.format("AtLocation", "HasA")] * 5)
        show(client, "join, one predicate open", [JOIN.format("AtLocation", "")] * 3)
        show(client, "errors", ["/browse/errors/"] * 5)


def study(site: Installation, ratings: int) -> None:
    site.run("import", "rated", inputs.write_assertions(site.home / "in.csv", ratings // 3, seed=9))
    batch = '[[batch]]\nquestion = "typicality"'
    site.run("study", "create", inputs.write_study(site.home, "rated", ["rated"], batch))
    site.run("simulate", "rated", "--raters", 100)
    own = (
        "",
        "live/",
        "raters/",
        "items/",
        "?by=predicate",
        "plots/0-precision.svg",
        "report/json",
    )
    with site.serving("--web-only", "--web-processes", 1) as server:
        client = logged_in(site, server.address)
        for path in ("/", "/systems/", "/systems/rated/", *(f"/studies/rated/{p}" for p in own)):
            show(client, path, [path] * 6)


def main(assertions: int = 1_400_000, ratings: int = 300_000, postgres: str | None = None) -> None:
    """A size of 0 skips that part."""
    for part, size in ((browsing, assertions), (study, ratings)):
        if size:
            with temporary(postgres) as site:
                part(site, size)


if __name__ == "__main__":
    typer.run(main)
