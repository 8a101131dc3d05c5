import json
import sys

from generated.station_status.v2_3.models import Station

from generated import ABSENT, station_status


def in_service(station: Station) -> int:
    disabled = station.num_bikes_disabled
    return station.num_bikes_available - (0 if disabled is ABSENT else disabled)


for payload in json.load(sys.stdin):
    stations = station_status.parse_v2_3(payload).data.stations
    print(len(stations), {one.station_id: in_service(one) for one in stations if one.is_renting})
    plain = station_status.check_v2_3(payload)["data"]["stations"]
    print(sum(one["num_bikes_available"] + one.get("num_bikes_disabled", 0) for one in plain))
