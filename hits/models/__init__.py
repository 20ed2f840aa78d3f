from hits.models.payments import Bonus, LedgerLine, Posting, Submission
from hits.models.ratings import REPORTED, Assignment, Rater, Rating
from hits.models.studies import OPEN_ITEMS, Batch, Item, Pick, Study

__all__ = [
    "OPEN_ITEMS",
    "REPORTED",
    "Assignment",
    "Batch",
    "Bonus",
    "Item",
    "LedgerLine",
    "Pick",
    "Posting",
    "Rater",
    "Rating",
    "Study",
    "Submission",
]
