"""What the raters of any study said of single candidates, in a word each."""

from collections import defaultdict

import numpy as np
from django.contrib.auth.models import User
from django.db.models import Count

from hits.models import Batch, Pick, Rating, Study
from hits.stats import votes
from hits.stats.votes import Verdict


def verdicts(user: User, candidates: list[int]) -> dict[int, list[str]]:
    """What the complete items of the user's studies say of each candidate."""
    picks = Pick.objects.filter(candidate__in=candidates, batch__study__in=Study.visible_to(user))
    picks = picks.filter(item__withdrawn=False)
    answers: dict[int, dict[str, int]] = defaultdict(dict)
    ratings = Rating.objects.filter(item__in=picks.values("item"), place__isnull=False)
    for item, answer, count in ratings.values_list("item", "answer").annotate(Count("pk")):
        answers[item][answer] = count
    batches = Batch.objects.filter(pk__in=picks.values("batch")).select_related("study").in_bulk()
    found = defaultdict(list)
    for candidate, item, batch_id in picks.values_list("candidate", "item", "batch"):
        question, study = batches[batch_id].question, batches[batch_id].study
        crowd = study.spec.crowd
        sides = (
            sum(answers[item].get(v, 0) for v in question.values_on(side))
            for side in ("positive", "negative")
        )
        yes, no, rated, wanted = np.array([*sides, sum(answers[item].values()), crowd.raters])
        verdict = Verdict(votes.verdicts(yes, no, rated, wanted, crowd.stop_when_decided).item())
        if verdict != Verdict.INCOMPLETE:
            labels = {Verdict.POSITIVE: question.positive, Verdict.NEGATIVE: question.negative}
            label = labels.get(verdict, f"{question.name} undecided")
            found[candidate].append(label.lower() + " (simulated)" * study.simulated)
    return found
