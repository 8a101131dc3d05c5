"""The Dags whose tasks make the calls. Airflow parses this file, and runs none of them."""

from airflow.sdk import DAG, Asset, AssetAlias, BaseOperator, TaskGroup, task

ORDERS = Asset(name="orders", uri="file:///data/orders.csv", extra={"owner": "sales", "parts": 3})
PLAIN_TASKS = ("queued", "running", "resumed", "poked", "asking", "archived", "later")


@task
def shard(number):
    return number


with DAG("etl", tags=["nightly"], default_args={"retries": 2}) as etl:
    for name in PLAIN_TASKS:
        BaseOperator(task_id=name)
    BaseOperator(task_id="publish", outlets=[ORDERS, AssetAlias("exports")])
    shard.expand(number=[1, 2, 3])
    with TaskGroup("checks"):
        BaseOperator(task_id="rows")

with DAG("report", schedule=[ORDERS]) as report:
    BaseOperator(task_id="render")

with DAG("adhoc") as adhoc:
    BaseOperator(task_id="early")
