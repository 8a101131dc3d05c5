"""What an expert would write without the toolkit: one validation of the input, and plain Python."""

import importlib.util
import json
import sys
from datetime import datetime
from functools import cache
from itertools import pairwise
from time import gmtime, strftime

import jsonschema_rs
from datamodel_code_generator import DataModelType, InputFileType, generate
from pyrmute import ModelManager

HAND = "jsonschema-rs + hand-written"
PYDANTIC = "pydantic + hand-written"


def generated_model(schema_file, folder):
    name = f"model_{folder.name}_{len(list(folder.glob('model_*.py')))}"
    source = generate(
        json.loads(schema_file.read_bytes()),
        input_file_type=InputFileType.JsonSchema,
        class_name="Root",
        output_model_type=DataModelType.PydanticV2BaseModel,
        formatters=[],
    )
    (folder / f"{name}.py").write_text(source)
    spec = importlib.util.spec_from_file_location(name, folder / f"{name}.py")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Root


def with_jsonschema(schema_file, convert):
    schema = json.loads(schema_file.read_bytes())
    is_valid = jsonschema_rs.validator_for(schema, validate_formats=True).is_valid

    def adapt(payload):
        if not is_valid(payload):
            raise ValueError("invalid")
        return convert(payload)

    return adapt


def with_pydantic(model, convert):
    def adapt(payload):
        model.model_validate(payload)
        return convert(payload)

    return adapt


def with_pyrmute(models, steps):
    """Through the models in their order, with one function for each step."""
    manager, versions = ModelManager(), [f"{n + 1}.0.0" for n in range(len(models))]
    for version, model in zip(versions, models, strict=True):
        manager.model("Payload", version)(model)
    for (old, new), step in zip(pairwise(versions), steps, strict=True):
        manager.migration("Payload", old, new)(step)
    first, last = versions[0], versions[-1]
    return with_pydantic(models[0], lambda data: manager.migrate_data(data, "Payload", first, last))


def quote_down(quote):
    return {
        "schema_version": 1,
        "sku": quote["sku"],
        "price_minor": quote["amount_minor"],
        "currency": quote["currency"],
    }


_WITHIN_HOUR = [f"{second // 60:02}:{second % 60:02}Z" for second in range(3600)]


@cache
def _hour(hours):
    return strftime("%Y-%m-%dT%H:", gmtime(hours * 3600))


def time_text(seconds):
    """By tables, as the toolkit does it, which is several times as fast as `isoformat`."""
    return _hour(seconds // 3600) + _WITHIN_HOUR[seconds % 3600]


def time_seconds(text):
    return int(datetime.fromisoformat(text).timestamp())


def feed_converter(version, time, old, new, *, in_place=False):
    available, disabled = f"num_{old}_available", f"num_{old}_disabled"
    new_available, new_disabled = f"num_{new}_available", f"num_{new}_disabled"

    def convert(feed):
        stations = feed["data"]["stations"]
        if not in_place:
            stations = [*map(dict.copy, stations)]
        for station in stations:
            station["last_reported"] = time(station["last_reported"])
            station[new_available] = station.pop(available)
            if disabled in station:
                station[new_disabled] = station.pop(disabled)
        return {
            **feed,
            "version": version,
            "last_updated": time(feed["last_updated"]),
            "data": {**feed["data"], "stations": stations},
        }

    return convert


feed_up = feed_converter("3.0", time_text, "bikes", "vehicles")
feed_up_in_place = feed_converter("3.0", time_text, "bikes", "vehicles", in_place=True)
feed_down = feed_converter("2.3", time_seconds, "vehicles", "bikes")
