"""The one door through which ratings enter."""

import time
from collections.abc import Mapping

from evalsite.database import query
from hits import dealing, stopping
from hits.models import REPORTED, Assignment, Batch


def record_page(batch: Batch, page: dealing.Page, answers: Mapping[int, str]) -> None:
    """Stores a page's answers, by item id, once: a second call changes nothing.

    A page that lapsed is still stored. Each answer counts if its item has a place left.
    """
    allowed = {*batch.question.values, REPORTED}
    if not set(answers) <= set(page.items) or not set(answers.values()) <= allowed:
        raise ValueError("These answers do not belong to this page.")
    with batch.study.locked():
        was_open = submit(page, Assignment.State.OPEN)
        if not was_open and not submit(page, Assignment.State.LAPSED):
            return
        counted = store(page, answers)
        sql = "UPDATE hits_item SET rated = rated + 1, held = held - %s WHERE id IN %s"
        query(sql, int(was_open), counted)
        if was_open and (unfilled := set(page.items) - counted):
            sql = "UPDATE hits_item SET held = held - 1 WHERE id IN %s AND wanted > 0 RETURNING id"
            dealing.requeue(batch, [item for (item,) in query(sql, unfilled)])
        if batch.study.spec.crowd.stop_when_decided:
            stopping.ask_again(batch, counted)


def submit(page: dealing.Page, expected: Assignment.State) -> bool:
    sql = """UPDATE hits_assignment SET state = 'submitted',
        seconds = round((%s - dealt_at) * 10) / 10
        WHERE id = %s AND state = %s RETURNING id"""
    return bool(query(sql, time.time(), page.id, expected.value))


def store(page: dealing.Page, answers: Mapping[int, str]) -> set[int]:
    """Inserts the ratings, and returns the items for which they count."""
    sql = """SELECT id, rated + 1 FROM hits_item WHERE id IN %s AND rated < wanted
        AND (SELECT excluded FROM hits_rater WHERE id = %s) = ''"""
    answered = [item for item in answers if answers[item] != REPORTED]
    places = dict(query(sql, answered, page.rater_id))
    rows = [[item, page.rater_id, page.id, answers[item], places.get(item)] for item in answers]
    # A rater whose page lapsed may have met its items again. Their first answer stands.
    sql = f"""INSERT INTO hits_rating (item_id, rater_id, assignment_id, answer, place)
        VALUES {", ".join(["%s"] * len(rows))}
        ON CONFLICT (item_id, rater_id) DO NOTHING RETURNING item_id"""
    return {item for (item,) in query(sql, *rows) if item in places} if rows else set()
