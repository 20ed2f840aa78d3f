from evalsite.celery import app
from hits import dealing, syncing


@app.task
def sweep() -> None:
    dealing.release_abandoned()


@app.task
def sync() -> None:
    syncing.sync_unsettled()
