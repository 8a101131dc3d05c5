"""The rows that a scheduler would have written before any worker calls."""

import json
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from airflow.callbacks.callback_requests import DagCallbackRequest
from airflow.dag_processing.dagbag import DagBag, sync_bag_to_db
from airflow.models import Connection, TaskInstance
from airflow.models.asset import AssetActive, AssetAliasModel, AssetEvent, AssetModel
from airflow.models.callback import CallbackState, DagProcessorCallback
from airflow.models.connection_test import ConnectionTestRequest
from airflow.models.dagbundle import DagBundleModel
from airflow.models.serialized_dag import SerializedDagModel
from airflow.models.taskreschedule import TaskReschedule
from airflow.sdk.serde import serialize
from airflow.utils.db import initdb
from airflow.utils.session import create_session
from airflow.utils.state import DagRunState
from airflow.utils.types import DagRunTriggeredByType, DagRunType
from sqlalchemy import select, text

from tests.corpus.airflow.call import id_of

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
MIDNIGHT = NOW.replace(hour=0)
DAY = timedelta(days=1)
BUNDLE = "dags-folder"


def add_dags(session):
    session.merge(DagBundleModel(name=BUNDLE))
    session.flush()
    file = Path(__file__).with_name("dags.py")
    bag = DagBag(file, bundle_path=file.parent, bundle_name=BUNDLE)
    assert not bag.import_errors, bag.import_errors
    sync_bag_to_db(bag, BUNDLE, None, session=session)


def add_run(session, dag_id, run_id, state, date=None, **more):
    run = SerializedDagModel.get_dag(dag_id, session=session).create_dagrun(
        run_id=run_id,
        state=DagRunState(state),
        logical_date=date,
        data_interval=date and (date - DAY, date),
        run_after=date or MIDNIGHT,
        run_type=DagRunType.MANUAL,
        triggered_by=DagRunTriggeredByType.UI,
        session=session,
        **more,
    )
    for task in run.get_task_instances(session=session):
        name = task.task_id if task.map_index < 0 else f"{task.task_id}.{task.map_index}"
        task.id = uuid.UUID(id_of(name if run_id == "today" else f"{run_id}/{name}"))
        task.state = "success" if state == "success" else "queued"
        task.try_number = 1
        if state == "success":
            task.start_date, task.end_date, task.duration = date, date + timedelta(seconds=9), 9.0
    session.flush()
    return run


def task_named(session, name):
    return session.get(TaskInstance, uuid.UUID(id_of(name)))


def add_histories(session):
    """One task comes back from a trigger, one was rescheduled, and one has been replaced."""
    resumed = task_named(session, "resumed")
    resumed.next_method, resumed.start_date = "on_event", MIDNIGHT
    arguments = {"event": {"rows": [1, 2.5], "at": NOW}, "wait": DAY, "pair": (1, {"a": None})}
    # As text, since the column's type would encode it again.
    session.execute(
        text("UPDATE task_instance SET next_kwargs = :value WHERE id = :id"),
        {"value": json.dumps(serialize(arguments)), "id": resumed.id.hex},
    )
    session.add(TaskReschedule(task_named(session, "poked").id, MIDNIGHT, MIDNIGHT, NOW))
    task_named(session, "archived").prepare_db_for_next_try(session)
    task_named(session, "later").state = None


def add_asset_events(session, consumer):
    asset = session.scalars(select(AssetModel)).one()
    alias = session.scalars(select(AssetAliasModel)).one()
    session.merge(AssetActive.for_asset(asset))
    source = {"source_dag_id": "etl", "source_run_id": "yesterday", "source_task_id": "publish"}
    consumed, fresh = (
        AssetEvent(
            asset_id=asset.id, timestamp=time, extra={"rows": 120}, partition_key="eu", **source
        )
        for time in (MIDNIGHT - DAY, NOW)
    )
    alias.assets.append(asset)
    alias.asset_events.extend([consumed, fresh])
    consumer.consumed_asset_events.append(consumed)


def add_others(session):
    for name in ("warehouse", "team/warehouse"):
        session.add(Connection(name, "postgres", host="db.example", login="etl", port=5432))
    test = ConnectionTestRequest(connection_id="lake", conn_type="http", host="lake.example")
    request = DagCallbackRequest(
        filepath="dags.py", dag_id="etl", run_id="today", bundle_name=BUNDLE, bundle_version=None
    )
    callback = DagProcessorCallback(1, request)
    test.id, callback.id = uuid.UUID(id_of("connection test")), uuid.UUID(id_of("callback"))
    callback.state = CallbackState.QUEUED
    session.add_all([test, callback])


def seed():
    initdb()
    with create_session() as session:
        add_dags(session)
        details = {"conf": {"limit": 10}, "triggering_user_name": "ada", "note": "Checked."}
        for run_id, state, date in (
            ("yesterday", "success", MIDNIGHT - DAY),
            ("today", "running", MIDNIGHT),
        ):
            add_run(session, "etl", run_id, state, date, start_date=date, **details)
        add_asset_events(session, add_run(session, "report", "by-asset", "running", start_date=NOW))
        add_run(session, "adhoc", "unstarted", "queued").conf = None
        add_histories(session)
        add_others(session)
