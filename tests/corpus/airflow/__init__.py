"""Airflow's execution API under Cadwyn and behind the middleware. `nox -s airflow` runs it."""
