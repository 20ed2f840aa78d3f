from hits.models.ratings import REPORTED, Assignment, Rater, Rating
from hits.models.studies import OPEN_ITEMS, Batch, Item, Pick, Study

__all__ = [
    "OPEN_ITEMS",
    "REPORTED",
    "Assignment",
    "Batch",
    "Item",
    "Pick",
    "Rater",
    "Rating",
    "Study",
]
