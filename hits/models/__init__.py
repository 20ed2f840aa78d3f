from hits.models.batches import OPEN_ITEMS, Batch, Item, Pick
from hits.models.payments import Bonus, LedgerLine, Posting, Submission
from hits.models.ratings import REPORTED, Assignment, QuizTry, Rater, Rating
from hits.models.studies import Event, Study

__all__ = [
    "OPEN_ITEMS",
    "REPORTED",
    "Assignment",
    "Batch",
    "Bonus",
    "Event",
    "Item",
    "LedgerLine",
    "Pick",
    "Posting",
    "QuizTry",
    "Rater",
    "Rating",
    "Study",
    "Submission",
]
