from evalsite.celery import app


@app.task
def index() -> None:
    from generation.browsing.index import keep_current  # deferred: polars

    keep_current()
