"""What rules cannot say about STAC items."""

from typing import Any

from schemashim import ABSENT

_URI = "https://stac-extensions.github.io/{}/v1.0.0/schema.json"
_RENAMED = {"proj": "projection", "checksum": "file"}
_KEPT = [
    "datacube",
    "eo",
    "label",
    "pointcloud",
    "projection",
    "sar",
    "sat",
    "scientific",
    "version",
    "view",
]


def extension_uris(names: list[Any]) -> list[str]:
    """Short names become URIs. `commons` is gone, and the successor of `checksum` comes last."""
    uris = []
    for name in sorted(names, key=lambda name: name == "checksum"):
        if name in _KEPT or name in _RENAMED:
            uris.append(_URI.format(_RENAMED.get(name, name)))
        elif name != "commons":
            uris.append(name)
    return list(dict.fromkeys(uris))


def twice(checksum: Any) -> tuple[Any, Any]:
    """pystac keeps the old key beside the new one."""
    return checksum, checksum


def complete_assets(assets: Any, bands: Any) -> tuple[Any, Any]:
    """Each asset gets its checksum under the new key too, and its bands in place of their indices."""
    return {name: _completed(asset, bands) for name, asset in assets.items()}, bands


def _completed(asset: Any, bands: Any) -> Any:
    asset = dict(asset)
    if "checksum:multihash" in asset:
        asset["file:checksum"] = asset["checksum:multihash"]
    if "eo:bands" in asset and bands is not ABSENT:
        try:
            asset["eo:bands"] = [bands[index] for index in asset["eo:bands"]]
        except (LookupError, TypeError):
            raise ValueError("an asset names a band that the item does not have") from None
    return asset
