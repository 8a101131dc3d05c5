api:
  header: Airflow-API-Version

versions:
  2025-04-11: {openapi: 2025-04-11.json}
  2025-04-28: {openapi: 2025-04-28.json}
  2025-05-20: {openapi: 2025-05-20.json}
  2025-08-10: {openapi: 2025-08-10.json}
  2025-09-23: {openapi: 2025-09-23.json}
  2025-10-27: {openapi: 2025-10-27.json}
  2025-11-05: {openapi: 2025-11-05.json}
  2026-04-06: {openapi: 2026-04-06.json}
  2026-06-30: {openapi: 2026-06-30.json}
  2026-10-30: {openapi: 2026-10-30.json}
  2026-12-01: {openapi: 2026-12-01.json}

mappings:
  - old: 2025-04-11
    new: 2025-04-28
    rules:
      - {new: TITerminalStatePayload.rendered_map_index}
      - {new: TISuccessStatePayload.rendered_map_index}
      - {new: TIDeferredStatePayload.rendered_map_index}
      - {new: TIRetryStatePayload.rendered_map_index}

  - old: 2025-04-28
    new: 2025-05-20
    rules:
      - {field: TIRunContext.upstream_map_indexes.*, unfit: reject}

  - old: 2025-05-20
    new: 2025-08-10
    rules:
      - {new: "* query.include_prior_dates"}
      - {new: "GET /dag-runs/{dag_id}/previous"}
      - {new: DagRun.state}

  - old: 2025-08-10
    new: 2025-09-23

  - old: 2025-09-23
    new: 2025-10-27
    rules:
      # Older workers need an object, although their document allows null.
      - {field: DagRun.conf, convert: {values: [[{}, {}], [{}, null]]}, lossy: true, unfit: reject}

  - old: 2025-10-27
    new: 2025-11-05
    rules:
      - {new: DagRun.triggering_user_name}

  - old: 2025-11-05
    new: 2026-04-06
    unfit: reject
    rules:
      - {new: TriggerDAGRunPayload.run_after}
      - {new: TriggerDAGRunPayload.partition_key}
      - {new: TriggerDAGRunPayload.note}
      - {new: TIRunContext.start_date}
      - {new: DagRun.note}
      - {new: AssetEventResponse.partition_key}
      - {new: "GET /dag-runs/{dag_id}/{run_id}"}
      - {new: "GET /dag-runs/previous"}
      - {new: "GET /dags/{dag_id}"}
      - {old: "GET /dag-runs/{dag_id}/previous", keep: true}
      - {old: TIRunContext.upstream_map_indexes, default: null}
      - {new: DagRun.partition_key}
      - {new: DagRunAssetReference.partition_key}
      # A run that has not started gives the time at which it may.
      - {field: DagRun.start_date, unfit: {use: {from: DagRun.run_after}}}
      # No schema shows that older workers read another encoding.
      - {field: TIRunContext.next_kwargs, convert: {up: as_it_is, down: tagged}, lossy: true}

  - old: 2026-04-06
    new: 2026-06-30
    rules:
      - {new: TIAwaitingInputStatePayload.timeout}
      - {new: TIAwaitingInputStatePayload.next_kwargs}
      - {new: TIAwaitingInputStatePayload.rendered_map_index}
      - {new: TIRetryStatePayload.retry_delay_seconds}
      - {new: TIRetryStatePayload.retry_reason}
      - {new: DagRun.partition_date}
      - {new: DagRun.team_name}
      - {new: AssetEventDagRunReference.partition_key}
      - {new: "GET /assets/by-alias"}
      - {new: "GET /connection-tests/{connection_test_id}/connection"}
      - {new: "PATCH /connection-tests/{connection_test_id}"}
      - {new: "GET /variables/keys"}
      - {new: "GET /store/ti/{task_instance_id}/{key}"}
      - {new: "PUT /store/ti/{task_instance_id}/{key}"}
      - {new: "DELETE /store/ti/{task_instance_id}/{key}"}
      - {new: "DELETE /store/ti/{task_instance_id}"}
      - {new: "GET /store/asset/by-name/value"}
      - {new: "PUT /store/asset/by-name/value"}
      - {new: "DELETE /store/asset/by-name/value"}
      - {new: "DELETE /store/asset/by-name/clear"}
      - {new: "GET /store/asset/by-uri/value"}
      - {new: "PUT /store/asset/by-uri/value"}
      - {new: "DELETE /store/asset/by-uri/value"}
      - {new: "DELETE /store/asset/by-uri/clear"}
      - {new: TIAwaitingInputStatePayload.state, missing: reject}
      - {new: TIAwaitingInputStatePayload.next_method, missing: reject}

  - old: 2026-06-30
    new: 2026-10-30
    rules:
      - {new: "* query.previous_iteration"}
      - {new: TITerminalStatePayload.retry_reason}
      - {new: TITerminalStatePayload.hostname}
      - {new: TITerminalStatePayload.pid}
      - {new: TITerminalStatePayload.loop_decision}
      - {new: TISuccessStatePayload.loop_decision}
      - {new: PreviousTIResponse.region_id}
      - {new: PreviousTIResponse.region_index}
      - {new: TIRunContext.loop}
      - {new: TIRunContext.expanded_ti_count}
      - {new: TIRunContext.first_task_reschedule_start_date}
      - {new: TIRunContext.arg_bindings}
      - {new: TIRunContext.multi_team}
      - {new: "PATCH /callbacks/{callback_id}/run"}
      - {new: "PATCH /task-instances/{task_instance_id}/dag-run-note"}

  - old: 2026-10-30
    new: 2026-12-01
    rules:
      - {field: TIDeferredStatePayload.trigger_kwargs, unfit: reject}
