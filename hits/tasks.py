from evalsite.celery import app
from hits import dealing


@app.task
def sweep() -> None:
    dealing.release_abandoned()
