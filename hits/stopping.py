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
        answers[item, wanted] += [answer] * (answer is not None)
    sides = [set(batch.question.values_on(side)) for side in ("positive", "negative")]
    raters, reopened = batch.study.spec.crowd.raters, []
    for (item, wanted), given in answers.items():
        positive, negative = (sum(answer in side for answer in given) for side in sides)
        is_open = not is_settled(positive, negative, len(given), raters)
        if (now := max(batch.first_ratings, len(given) + is_open)) != wanted:
            changed[now].append(item)
            reopened += [item] * (now > wanted)
    for wanted, ids in changed.items():
        query("UPDATE hits_item SET wanted = %s WHERE id IN %s", wanted, ids)
    requeue(batch, reopened)
