"""Erasing a rater's data on request."""

from evalsite.errors import InputError
from hits import exclusion, ledger, log, syncing
from hits.models import Rater, Study
from hits.models.studies import new_token


def erase(rater: Rater) -> None:
    """Their answers, times and ids go. What they were paid stays in the ledger, by pseudonym."""
    study = rater.study
    with syncing.alone(study), study.locked():
        is_settled = study.state == Study.State.CLOSED and not ledger.totals(study).committed
        if study.ledger.exists() and not is_settled:
            raise InputError(
                "Paying needs the rater's id. Exclude them now, and erase them once the study "
                "is closed and settled."
            )
        exclusion.exclude(rater, "Erased on request.")
        for rows in (rater.ratings, rater.assignments, rater.quiz_tries):
            rows.all().delete()
        rater.submissions.update(unread="", seconds=None, finished=False, held="", reason="")
        study.refresh_from_db(fields=["remote"])
        for name, value in study.remote.items():
            if isinstance(value, list):
                study.remote[name] = [one for one in value if one != rater.outside_id]
        study.save(update_fields=["remote"])
        rater.outside_id = ""
        rater.token = new_token()
        rater.consented_at = None
        rater.source = ""
        rater.save()
        log.record(study, f"Erased the data of {rater.pseudonym}.")
