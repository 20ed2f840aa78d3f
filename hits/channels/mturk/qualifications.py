"""Who may take a study's HITs."""

import secrets
from typing import TYPE_CHECKING, Any

from hits.channels import calling, demand
from hits.models import Study

if TYPE_CHECKING:
    from hits.channels.mturk.channel import MTurk

APPROVAL_RATE, APPROVED, LOCALE = (f"000000000000000000{end}" for end in ("L0", "40", "71"))


def keep_out(channel: "MTurk") -> None:
    """Gives the qualification that no HIT admits to those who are to get no more work."""
    study, api = channel.study, channel.api
    if "qualification" not in study.remote:
        # A fresh name for each try: names are unique, and a stray qualification does no harm.
        reply = calling.persist(
            lambda: api.once(
                "create_qualification_type",
                Name=f"Has taken part in study {secrets.token_hex(6)}",
                Description="Marks workers from whom this study needs no more answers.",
                QualificationTypeStatus="Active",
            )
        )
        channel.remember(qualification=reply["QualificationType"]["QualificationTypeId"])
    wanted = demand.kept_out(study) | demand.at_their_share(study) | set(study.spec.crowd.blocked)
    marked = set(study.remote.get("kept_out", ()))

    def change(worker: str) -> None:
        whom = {"QualificationTypeId": study.remote["qualification"], "WorkerId": worker}
        try:
            if worker in wanted:
                quietly = {"IntegerValue": 1, "SendNotification": False}
                api.call("associate_qualification_with_worker", **whom, **quietly)
            else:
                api.call("disassociate_qualification_from_worker", **whom)
        except calling.RefusedError as error:
            if worker in wanted or not error.says("does not exist", "status of"):
                raise

    for worker, _ in calling.each(change, wanted ^ marked, channel.problems):
        marked ^= {worker}
        channel.remember(kept_out=sorted(marked))


def requirements(study: Study) -> list[dict[str, Any]]:
    crowd = study.spec.crowd
    least = {
        APPROVAL_RATE: 95 if crowd.approval_rate is None else crowd.approval_rate,
        APPROVED: 100 if crowd.approved is None else crowd.approved,
    }
    found: list[tuple[str, str, dict[str, Any]]] = [
        (name, "GreaterThanOrEqualTo", {"IntegerValues": [value]})
        for name, value in least.items()
        if value
    ]
    if crowd.countries:
        found.append(
            (LOCALE, "In", {"LocaleValues": [{"Country": code} for code in crowd.countries]})
        )
    found.append((study.remote["qualification"], "DoesNotExist", {}))
    return [{"QualificationTypeId": name, "Comparator": how, **rest} for name, how, rest in found]
