"""The feed as msgspec structs. They drop undeclared keys, and let a repeated key pass."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field, json

from tests.bench.peers import time_text

Count = Annotated[int, Meta(ge=0)]
Time = Annotated[int, Meta(ge=1450155600)]


class Vehicles(Struct, gc=False):
    vehicle_type_id: str
    count: Count


class Docks(Struct, gc=False):
    vehicle_type_ids: list[str]
    count: Count


class Station(Struct, gc=False, omit_defaults=True):
    station_id: str
    is_installed: bool
    is_renting: bool
    is_returning: bool
    last_reported: Time
    num_bikes_available: Count
    num_bikes_disabled: Count = None
    num_docks_available: Count = None
    num_docks_disabled: Count = None
    vehicle_types_available: list[Vehicles] = None
    vehicle_docks_available: list[Docks] = None


class NewStation(Station):
    num_bikes_available: Count = field(name="num_vehicles_available")
    num_bikes_disabled: Count = field(default=None, name="num_vehicles_disabled")


class Data(Struct):
    stations: list[Station]


class Feed(Struct):
    last_updated: Time
    ttl: Count
    version: Literal["2.3"]
    data: Data


_decode, _encode = json.Decoder(Feed).decode, json.Encoder().encode


def feed_up(text):
    feed = _decode(text)
    feed.version, feed.last_updated = "3.0", time_text(feed.last_updated)
    feed.data.stations = [
        NewStation(
            one.station_id,
            one.is_installed,
            one.is_renting,
            one.is_returning,
            time_text(one.last_reported),
            one.num_bikes_available,
            one.num_bikes_disabled,
            one.num_docks_available,
            one.num_docks_disabled,
            one.vehicle_types_available,
            one.vehicle_docks_available,
        )
        for one in feed.data.stations
    ]
    return _encode(feed)
