"""What workers ask of the API. Each call starts from the seeded rows, after those of `BEFORE`."""

from tests.corpus.airflow.call import Call, id_of

NOW = "2026-03-02T12:00:00Z"
TODAY = "2026-03-02T00:00:00Z"
URI = "file:///data/orders.csv"
WORKER = {"hostname": "worker-1", "pid": 41}
START = WORKER | {"state": "running", "unixname": "airflow", "start_date": NOW}
DEFERRAL = {"state": "deferred", "classpath": "triggers.Timer", "next_method": "on_event"}
QUESTION = {"options": ["yes", "no"], "subject": "Publish?", "params": {"copies": 2}}

TASK = "/task-instances/{task_instance_id}"
RUN = "/dag-runs/{dag_id}/{run_id}"
XCOM = "/xcoms/{dag_id}/{run_id}/{task_id}/{key}"
VARIABLE = "/variables/{variable_key}"
EVENTS = "/asset-events/by-asset"
HITL = "/hitlDetails/{task_instance_id}"
STORE = "/store/ti/{task_instance_id}"


def run(run_id, dag_id="etl"):
    return {"dag_id": dag_id, "run_id": run_id}


def xcom(key, task_id="running"):
    return run("today") | {"task_id": task_id, "key": key}


def start(name, caller, body=START, **more):
    return Call(name, f"PATCH {TASK}/run", body=body, caller=caller, **more)


def report(name, body, **more):
    return Call(name, f"PATCH {TASK}/state", body=body, **more)


def ended(state, **more):
    return {"state": state, "end_date": NOW} | more


def write_xcom(name, key, value, task_id="running", **more):
    return Call(name, f"POST {XCOM}", xcom(key, task_id), body=value, **more)


def ask(name, caller):
    return Call(name, f"POST {HITL}", body=QUESTION | {"ti_id": id_of(caller)}, caller=caller)


BEFORE = [
    *(start("start", caller) for caller in ("running", "publish", "asking")),
    ask("ask", "asking"),
    write_xcom("write", "return_value", {"rows": 120, "mean": 1.5, "tags": ["a", None]}),
    write_xcom("write", "count", 7),
    write_xcom("write", "eu/orders", "orders.csv"),
    *(
        write_xcom(
            "write", "return_value", n * 10, "shard", caller=f"shard.{n}", query={"map_index": n}
        )
        for n in range(3)
    ),
    *(
        Call("write", f"PUT {VARIABLE}", {"variable_key": key}, body={"val": "eu"})
        for key in ("region", "team/region")
    ),
    *(
        Call("write", f"PUT {STORE}/{{key}}", {"key": key}, body={"value": 3})
        for key in ("page", "eu/page")
    ),
    Call(
        "write",
        "PUT /store/asset/by-name/value",
        query={"name": "orders", "key": "mark"},
        body={"value": 3},
    ),
]

STARTS = [
    start("start a task", "queued"),
    start("start with a workload's token", "queued", scope="workload"),
    start("start again after a lost answer", "running"),
    start("start a mapped task", "shard.1"),
    start("start a task that an asset triggered", "by-asset/render"),
    start("start in a run with no start date and no conf", "unstarted/early"),
    start("resume after a trigger", "resumed"),
    start("start after a reschedule", "poked"),
    start("start with the pid as text", "queued", START | {"pid": "41"}),
    start("start a task that has finished", "yesterday/queued", fails=True),
    start("start without a hostname", "queued", {"state": "running", "pid": 41}, fails=True),
    start("start without a token", None, fails=True),
]

REPORTS = [
    report("succeed", ended("success", task_outlets=[], outlet_events=[])),
    report(
        "succeed with an asset event",
        ended(
            "success",
            task_outlets=[{"name": "orders", "uri": URI, "type": "Asset"}],
            outlet_events=[
                {"dest_asset_key": {"name": "orders", "uri": URI}, "extra": {"rows": 3}}
            ],
        ),
        caller="publish",
    ),
    report("succeed with a label", ended("success", rendered_map_index="eu"), since="2025-04-28"),
    report("succeed twice", ended("success"), caller="yesterday/running"),
    report("fail", ended("failed")),
    report("fail with a reason", ended("failed", retry_reason="Bad input"), since="2026-10-30"),
    report("skip", ended("skipped")),
    report("retry", ended("up_for_retry")),
    report(
        "retry after a delay", ended("up_for_retry", retry_delay_seconds=30), since="2026-06-30"
    ),
    report("reschedule", ended("up_for_reschedule", reschedule_date="2026-03-02T13:00:00Z")),
    report("defer", DEFERRAL | {"trigger_kwargs": {"path": "/in"}, "next_kwargs": {"step": "b"}}),
    report("defer with numbers", DEFERRAL | {"trigger_kwargs": {"tries": 3, "wait": 0.5}}),
    report("defer with a timeout", DEFERRAL | {"trigger_timeout": "PT1H"}),
    report("defer with a timeout in seconds", DEFERRAL | {"trigger_timeout": 3600}),
    report(
        "defer with encrypted arguments",
        DEFERRAL | {"trigger_kwargs": "gAAAA"},
        fails=True,
        refused=True,
    ),
    report(
        "wait for a person",
        {"state": "awaiting_input", "next_method": "on_answer"},
        since="2026-06-30",
    ),
    report("fail before the start", ended("failed"), caller="queued", fails=True),
    report("fail as a replaced attempt", ended("failed"), caller="archived", fails=True),
]

TASKS = [
    Call("beat", f"PUT {TASK}/heartbeat", body=WORKER),
    Call("beat from another host", f"PUT {TASK}/heartbeat", body=WORKER | {"pid": 7}, fails=True),
    Call(
        "skip what follows",
        f"PATCH {TASK}/skip-downstream",
        body={"tasks": ["later", ["shard", 2]]},
    ),
    Call("store rendered fields", f"PUT {TASK}/rtif", body={"sql": "SELECT 1", "limit": 10}),
    Call("label a task", f"PATCH {TASK}/rendered-map-index", body="eu"),
    Call("write a note on the run", f"PATCH {TASK}/dag-run-note", body={"note": "Late."}),
    Call("read the last good run", f"GET {TASK}/previous-successful-dagrun"),
    Call("check the outlets", f"GET {TASK}/validate-inlets-and-outlets", caller="publish"),
    Call(
        "read the first start",
        "GET /task-reschedules/{task_instance_id}/start_date",
        caller="poked",
    ),
    Call("read a first start that is none", "GET /task-reschedules/{task_instance_id}/start_date"),
    Call(
        "count tasks",
        "GET /task-instances/count",
        query={"dag_id": "etl", "states": ["running", "queued"]},
    ),
    Call(
        "read a group's states",
        "GET /task-instances/states",
        query={"dag_id": "etl", "task_group_id": "checks"},
    ),
    Call("read the finished tasks", "GET /task-instances/breadcrumbs", query=run("yesterday")),
    *(
        Call(
            name,
            "GET /task-instances/previous/{dag_id}/{task_id}",
            {"dag_id": "etl", "task_id": task_id},
            {"logical_date": TODAY} | query,
        )
        for name, task_id, query in (
            ("read the previous task", "running", {}),
            ("read the previous mapped task", "shard", {"map_index": 1}),
            ("read a previous task that is none", "running", {"state": "failed"}),
        )
    ),
    ask("ask a person", "running"),
    Call("read the answer so far", f"GET {HITL}", caller="asking"),
    Call(
        "answer",
        f"PATCH {HITL}",
        body={"ti_id": id_of("asking"), "chosen_options": ["yes"]},
        caller="asking",
    ),
]

RUNS = [
    Call(
        "trigger a run",
        f"POST {RUN}",
        run("new", "adhoc"),
        body={"logical_date": NOW, "conf": {"limit": 5}},
    ),
    Call(
        "trigger a run with a note",
        f"POST {RUN}",
        run("new", "adhoc"),
        body={"note": "Asked for.", "run_after": NOW},
        since="2026-04-06",
    ),
    Call(
        "trigger a run for a day",
        f"POST {RUN}",
        run("new", "adhoc"),
        body={"logical_date": "2026-03-01T00:00:00+01:00"},
    ),
    Call("trigger a run that exists", f"POST {RUN}", run("today"), body={}, fails=True),
    Call("clear a run", f"POST {RUN}/clear", run("yesterday")),
    Call("read a run", f"GET {RUN}", run("today")),
    Call("read a run that has not started", f"GET {RUN}", run("unstarted", "adhoc")),
    Call("read a run that is none", f"GET {RUN}", run("never"), fails=True),
    Call("read a run's state", f"GET {RUN}/state", run("today")),
    Call(
        "count runs", "GET /dag-runs/count", query={"dag_id": "etl", "run_ids": ["today", "never"]}
    ),
    Call(
        "read the previous run",
        "GET /dag-runs/previous",
        query={"dag_id": "etl", "logical_date": TODAY},
    ),
    Call(
        "read a previous run that is none",
        "GET /dag-runs/previous",
        query={"dag_id": "adhoc", "logical_date": TODAY},
    ),
    Call(
        "read the previous run at its old path",
        "GET /dag-runs/{dag_id}/previous",
        {"dag_id": "etl"},
        {"logical_date": TODAY, "state": "success"},
    ),
    Call("read a Dag", "GET /dags/{dag_id}", {"dag_id": "etl"}),
]

XCOMS = [
    Call("read an XCom", f"GET {XCOM}", xcom("return_value")),
    Call("read an XCom that is a number", f"GET {XCOM}", xcom("count")),
    Call("read an XCom with a slash", f"GET {XCOM}", xcom("eu/orders")),
    Call("read a mapped XCom", f"GET {XCOM}", xcom("return_value", "shard"), {"map_index": 1}),
    Call(
        "read an XCom of any date",
        f"GET {XCOM}",
        xcom("eu/orders"),
        {"include_prior_dates": True},
        since="2025-08-10",
    ),
    Call("read an XCom that is none", f"GET {XCOM}", xcom("nothing"), fails=True),
    Call("count mapped XComs", f"HEAD {XCOM}", xcom("return_value", "shard")),
    Call(
        "read the last mapped XCom",
        f"GET {XCOM}/item/{{offset}}",
        xcom("return_value", "shard") | {"offset": -1},
    ),
    Call("read a slice of XComs", f"GET {XCOM}/slice", xcom("return_value", "shard"), {"start": 1}),
    Call("read a slice with a slash", f"GET {XCOM}/slice", xcom("eu/orders")),
    write_xcom("write an XCom", "result", {"rows": 3}),
    write_xcom(
        "write an XCom to map over",
        "return_value",
        ["a", "b"],
        "publish",
        caller="publish",
        query={"mapped_length": 2},
    ),
    write_xcom("write an XCom with a slash", "us/orders", 12),
    write_xcom("write an XCom as a replaced attempt", "late", 1, "archived", caller="archived"),
    Call("delete an XCom", f"DELETE {XCOM}", xcom("count")),
]

ASSETS = [
    Call("read an asset by name", "GET /assets/by-name", query={"name": "orders"}),
    Call("read an asset by URI", "GET /assets/by-uri", query={"uri": URI}),
    Call("read an alias", "GET /assets/by-alias", query={"alias_name": "exports"}),
    Call(
        "read an asset's new events",
        f"GET {EVENTS}",
        query={"name": "orders", "uri": URI, "after": TODAY},
    ),
    Call(
        "read an alias's last event",
        f"GET {EVENTS}-alias",
        query={"name": "exports", "ascending": False, "limit": 1},
    ),
    # Under Cadwyn, earlier versions get 500 for an event that has started a run.
    Call(
        "read an event that started a run",
        f"GET {EVENTS}",
        query={"name": "orders", "uri": URI},
        since="2026-04-06",
    ),
]

STORES = [
    Call("read a task's state", f"GET {STORE}/{{key}}", {"key": "page"}),
    Call("read a task's state with a slash", f"GET {STORE}/{{key}}", {"key": "eu/page"}),
    Call(
        "write a task's state",
        f"PUT {STORE}/{{key}}",
        {"key": "us/page"},
        body={"value": {"at": 4}},
    ),
    Call("delete a task's state", f"DELETE {STORE}/{{key}}", {"key": "page"}),
    Call("clear a task's state", f"DELETE {STORE}"),
]
for way, asset in (("by-name", {"name": "orders"}), ("by-uri", {"uri": URI})):
    value, mark = f"/store/asset/{way}/value", asset | {"key": "mark"}
    STORES += [
        Call(f"read an asset's state {way}", f"GET {value}", query=mark),
        Call(f"write an asset's state {way}", f"PUT {value}", query=mark, body={"value": 4}),
        Call(f"delete an asset's state {way}", f"DELETE {value}", query=mark),
        Call(f"clear an asset's state {way}", f"DELETE /store/asset/{way}/clear", query=asset),
    ]

CONNECTION_TEST = "/connection-tests/{connection_test_id}"
OTHERS = [
    Call("check health", "GET /health", caller=None),
    Call("ping", "GET /health/ping", caller=None),
    Call("read a variable", f"GET {VARIABLE}", {"variable_key": "region"}),
    Call("read a variable with a slash", f"GET {VARIABLE}", {"variable_key": "team/region"}),
    Call(
        "read a variable that is none", f"GET {VARIABLE}", {"variable_key": "nothing"}, fails=True
    ),
    Call("write a variable", f"PUT {VARIABLE}", {"variable_key": "team/size"}, body={"val": "4"}),
    Call("delete a variable", f"DELETE {VARIABLE}", {"variable_key": "region"}),
    Call("list variables", "GET /variables/keys", query={"prefix": "team"}),
    Call("read a connection", "GET /connections/{connection_id}", {"connection_id": "warehouse"}),
    Call(
        "read a connection with a slash",
        "GET /connections/{connection_id}",
        {"connection_id": "team/warehouse"},
    ),
    Call(
        "take a connection test",
        f"GET {CONNECTION_TEST}/connection",
        caller="connection test",
        scope="workload",
    ),
    Call(
        "end a connection test",
        f"PATCH {CONNECTION_TEST}",
        body={"state": "success"},
        caller="connection test",
        scope="workload",
    ),
    Call(
        "start a callback",
        "PATCH /callbacks/{callback_id}/run",
        caller="callback",
        scope="callback",
    ),
]

CALLS = [*STARTS, *REPORTS, *TASKS, *RUNS, *XCOMS, *ASSETS, *STORES, *OTHERS]
