"""The actions that steer a running study, its items and its raters."""

from typing import Any

from django import forms

from hits import erasing, exclusion, extending, lifecycle, withdrawing
from hits.channels.link import raters as link
from hits.site.actions import Action


class Pause(Action):
    title, syncs, about = "Pause", True, "Nobody can start. Open pages can still be sent."

    def run(self, **given: Any) -> str:
        lifecycle.pause(self.target)
        return "Paused."


class Resume(Action):
    title, syncs, spends, about = "Resume", True, True, "Raters can start again."

    def run(self, **given: Any) -> str:
        lifecycle.resume(self.target)
        return "Resumed."


class Close(Action):
    title, syncs = "Close", True
    about = "Nobody can start, for good. Open pages can still be sent, and are paid for."

    def run(self, **given: Any) -> str:
        lifecycle.close(self.target)
        return "Closed."


class Sync(Action):
    title, syncs, about = "Sync now", True, "Collects and pays. It also runs every 15 seconds."

    def run(self, **given: Any) -> str:
        return "Synced."


class Invite(Action):
    title = "Invite raters"
    names = forms.CharField(
        widget=forms.Textarea({"rows": 5}), help_text="One name or number a line."
    )

    def run(self, **given: Any) -> str:
        invited = link.invite(self.target, [n for n in given["names"].splitlines() if n.strip()])
        return f"Invited: {len(invited):,}. Their links are below."


class Withdraw(Action):
    title, syncs, about = (
        "Withdraw an item",
        True,
        "It is shown to nobody else, and enters no number.",
    )
    item = forms.IntegerField(min_value=1, max_value=2**31 - 1)

    def run(self, **given: Any) -> str:
        return f"Withdrew: {withdrawing.withdraw(self.target, given['item']).text}"


class PutBack(Withdraw):
    title, spends, about = "Put an item back", True, ""

    def run(self, **given: Any) -> str:
        return f"Put back: {withdrawing.withdraw(self.target, given['item'], False).text}"


class Exclude(Action):
    title, syncs, spends = "Exclude a rater", True, True
    about = "Their ratings stop counting, and their items are rated again. They are still paid."
    rater = forms.CharField()
    reason = forms.CharField(max_length=1000, help_text="Kept with the study.")

    def run(self, **given: Any) -> str:
        exclusion.exclude(
            rater := exclusion.find_rater(self.target, given["rater"]), given["reason"]
        )
        return f"Excluded {rater.pseudonym}."


class Reinstate(Action):
    title, syncs = "Take a rater back", True
    rater = forms.CharField()

    def run(self, **given: Any) -> str:
        exclusion.reinstate(rater := exclusion.find_rater(self.target, given["rater"]))
        return f"Took back {rater.pseudonym}."


class Erase(Action):
    title, about = "Erase a rater's data", "Their answers, times and ids are deleted for good."
    rater = forms.CharField(help_text="A pseudonym or an outside id.")
    sure = forms.BooleanField(label="I know that this cannot be undone")

    def run(self, **given: Any) -> str:
        erasing.erase(rater := exclusion.find_rater(self.target, given["rater"]))
        return f"Erased the data of {rater.pseudonym}."


class Extend(Action):
    title, syncs, spends = "Extend a sample", True, True
    about = "The larger sample holds the present one. The methods paragraph will disclose it."
    sample = forms.IntegerField(min_value=1, max_value=100_000, label="New sample, per system")
    batch = forms.ChoiceField()

    def prepare(self) -> None:
        found = [
            (b.name, f"{b.name} (now {b.spec.sample or 'all'})") for b in self.target.batches.all()
        ]
        self.fields["batch"] = forms.ChoiceField(choices=found)

    def run(self, **given: Any) -> str | None:
        extension = extending.plan(self.target.batches.get(name=given["batch"]), given["sample"])
        more = extension.larger.batch.size - extension.batch.size
        if not self.confirms(extension.cost, f"That adds {more:,} items."):
            return None
        extending.extend(extension)
        return f"Added {more:,} items."
