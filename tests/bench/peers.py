"""What people would write without the toolkit. Each validates its input and returns plain data."""

import importlib.util
import json
import sys
from datetime import UTC, datetime
from itertools import pairwise
from typing import Literal

import cadwyn
import jsonschema_rs
import pydantic
from datamodel_code_generator import DataModelType, InputFileType, generate
from pyrmute import ModelManager

from tests.corpus.specs.activity_finished.hooks import to_purl


def model_source(schema_file, **options):
    return generate(
        json.loads(schema_file.read_bytes()),
        input_file_type=InputFileType.JsonSchema,
        class_name="Root",
        output_model_type=DataModelType.PydanticV2BaseModel,
        **options,
    )


def generated_model(schema_file, folder):
    name = f"model_{len(list(folder.glob('model_*.py')))}"
    (folder / f"{name}.py").write_text(
        model_source(schema_file, formatters=[], allow_extra_fields=True)
    )
    spec = importlib.util.spec_from_file_location(name, folder / f"{name}.py")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Root


def dumped(model):
    return model.model_dump(mode="json", exclude_unset=True, by_alias=True)


def with_jsonschema(schema_file, convert):
    validator = jsonschema_rs.validator_for(
        json.loads(schema_file.read_bytes()), validate_formats=True
    )

    def adapt(payload):
        validator.validate(payload)
        return convert(payload)

    return adapt


def with_pydantic(model, convert):
    return lambda payload: convert(dumped(model.model_validate(payload)))


def with_pyrmute(models, steps, *, validate_each=False):
    """Through the models in their order, with one function for each step."""
    manager, versions = ModelManager(), [f"{n + 1}.0.0" for n in range(len(models))]
    for version, model in zip(versions, models, strict=True):
        manager.model("Payload", version)(model)
    for (old, new), step, model in zip(pairwise(versions), steps, models, strict=False):
        is_inner = validate_each and old != versions[0]
        manager.migration("Payload", old, new)(with_pydantic(model, step) if is_inner else step)

    def adapt(payload):
        models[0].model_validate(payload)
        return dumped(manager.migrate(payload, "Payload", versions[0], versions[-1]))

    return adapt


class Quote(pydantic.BaseModel, extra="forbid"):
    schema_version: int
    sku: str = pydantic.Field(min_length=1)
    amount_minor: int = pydantic.Field(ge=0)
    currency: Literal["USD", "EUR"]


def with_cadwyn():
    class RenamePrice(cadwyn.VersionChange):
        description = "price_minor is now amount_minor."
        instructions_to_migrate_to_previous_version = (
            cadwyn.schema(Quote).field("amount_minor").had(name="price_minor"),
        )

        @cadwyn.convert_response_to_previous_version_for(Quote)
        def rename(response):
            response.body = quote_down(response.body)

    versions = cadwyn.VersionBundle(
        cadwyn.Version("2002-01-01", RenamePrice), cadwyn.Version("2001-01-01")
    )

    def adapt(payload):
        Quote.model_validate(payload)
        return dumped(
            cadwyn.migrate_response_body(versions, Quote, latest_body=payload, version="2001-01-01")
        )

    return adapt


def quote_down(quote):
    return {
        "schema_version": 1,
        "sku": quote["sku"],
        "price_minor": quote["amount_minor"],
        "currency": quote["currency"],
    }


def _text(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def _seconds(text):
    return int(datetime.fromisoformat(text).timestamp())


def _feed(feed, version, time, old, new):
    available, disabled = f"num_{old}_available", f"num_{old}_disabled"
    new_available, new_disabled = f"num_{new}_available", f"num_{new}_disabled"
    stations = []
    for original in feed["data"]["stations"]:
        station = dict(original)
        station["last_reported"] = time(station["last_reported"])
        station[new_available] = station.pop(available)
        if disabled in station:
            station[new_disabled] = station.pop(disabled)
        stations.append(station)
    return {
        **feed,
        "version": version,
        "last_updated": time(feed["last_updated"]),
        "data": {**feed["data"], "stations": stations},
    }


def feed_up(feed):
    return _feed(feed, "3.0", _text, "bikes", "vehicles")


def feed_down(feed):
    return _feed(feed, "2.3", _seconds, "vehicles", "bikes")


def event_step(version):
    def step(event):
        meta = {**event["meta"], "version": version}
        if version == "2.0.0" and "serializer" in meta.get("source", {}):
            purl = to_purl(meta["source"]["serializer"])
            meta["source"] = {**meta["source"], "serializer": purl}
        if version == "3.0.0" and "sdm" in meta.get("security", {}):
            raise ValueError("a signature cannot be converted")
        return {**event, "meta": meta}

    return step
