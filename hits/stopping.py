"""Early stopping: an item is rated again only while that can change its verdict."""

from collections import defaultdict
from collections.abc import Collection

from evalsite.database import query
from hits.dealing import requeue
from hits.models import Batch
from hits.stats.majority import is_settled


def ask_again(batch: Batch, item_ids: Collection[int]) -> None:
    """Under early stopping, sets how many ratings these items want now. Needs the study's lock."""
    sql = """SELECT item.id, wanted, answer FROM hits_item AS item
        LEFT JOIN hits_rating ON item_id = item.id AND place IS NOT NULL
        WHERE item.id IN %s AND wanted > 0"""
    answers: dict[tuple[int, int], list[str]] = defaultdict(list)
    changed = defaultdict(list)
    for item, wanted, answer in query(sql, list(item_ids)):
        answers[item, wanted] += [] if answer is None else [answer]
    raters, reopened = batch.study.spec.crowd.raters, []
    for (item, wanted), given in answers.items():
        is_done = is_settled(*batch.question.count_sides(given), len(given), raters)
        now = max(batch.first_ratings, len(given) if is_done else len(given) + 1)
        if now != wanted:
            changed[now].append(item)
        if now > wanted:
            reopened.append(item)
    for wanted, ids in changed.items():
        query("UPDATE hits_item SET wanted = %s WHERE id IN %s", wanted, ids)
    requeue(batch, reopened)
