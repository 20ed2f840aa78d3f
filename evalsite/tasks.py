from evalsite import jobs, staging
from evalsite.celery import app


@app.task
def run_job(job_id: int) -> None:
    jobs.run(job_id)


@app.task
def sweep() -> None:
    jobs.recover()
    staging.delete_abandoned()
