"""Acceptance variables drafted from a good server, for the user to check against the purchase order."""

from __future__ import annotations

import math
from collections import Counter, defaultdict

from ..metrics import METRICS, Metric
from ..model import HostReport, Json
from ..units import GIB, MIB
from . import parts
from .cohorts import NOT_COMPARED
from .order.disks import SIZE_SLACK
from .specs import DISK_KINDS

# A limit is a floor for the whole delivery, so it lies this many tolerances from one server's figure.
_MARGIN = 2
# Room for the factory's tests and for a burn-in.
_SPARE_HOURS = 200


def draft(host: HostReport) -> Json:
    hardware = host.hardware
    cpu, system = parts.section(hardware, "cpu"), parts.system(hardware)
    spec = {
        "product": system.get("product"),
        "cpu": _stated({"count": cpu.get("sockets"), "model": cpu.get("model"), "cores": cpu.get("cores")}),
        "memory": _memory(hardware),
        "disks": _disks(hardware),
        "nics": _nics(hardware),
        "bios": system.get("bios"),
    }
    # Imported logs tell of no model, and their limits hold for every server.
    model = host.model or system.get("product")
    return {
        "rackbench_models": {model: _stated(spec)} if model else {},
        "rackbench_limits": _limits(host, model),
    }


def _stated(values: Json) -> Json:
    return {key: value for key, value in values.items() if value and str(value).strip()}


def _one_or_many(lines: list[Json]) -> Json | list[Json]:
    return lines[0] if len(lines) == 1 else lines


def _binary(size: int) -> str:
    return f"{size // GIB}GiB" if size % GIB == 0 else f"{size // MIB}MiB"


def _memory(hardware: Json) -> Json:
    sizes, installed = (
        [dimm["size_bytes"] for dimm in parts.dimms(hardware)],
        parts.installed_memory(hardware),
    )
    total = installed or parts.section(hardware, "memory").get("total_bytes")
    even = installed and len(set(sizes)) == 1
    size = {"each": _binary(sizes[0])} if even else {"total": total and _binary(total)}
    return _stated({"dimms": len(sizes), **size, "speed": parts.memory_speed(hardware)})


def _disks(hardware: Json) -> Json:
    kinds: dict[str, list[Json]] = defaultdict(list)
    for disk in sorted(parts.disks(hardware), key=lambda disk: disk.get("size_bytes") or 0):
        if disk.get("kind") in DISK_KINDS:
            kinds[disk["kind"]].append(disk)
    return {kind: _one_or_many(_disk_lines(disks)) for kind, disks in kinds.items()}


def _disk_lines(disks: list[Json]) -> list[Json]:
    """One line a size. The disks are in order of size."""
    if any((disk.get("size_bytes") or 0) < 10 * MIB for disk in disks):
        return [{"count": len(disks)}]
    lines: dict[float, list[Json]] = {}
    for disk in disks:
        near = (label for label in lines if abs(disk["size_bytes"] / label - 1) <= SIZE_SLACK)
        lines.setdefault(next(near, float(f"{disk['size_bytes']:.3g}")), []).append(disk)
    return [_disk_line(label, alike) for label, alike in lines.items()]


def _disk_line(size: float, disks: list[Json]) -> Json:
    line: Json = {"count": len(disks), "size": f"{size / 1e12:g}TB" if size >= 1e12 else f"{size / 1e9:g}GB"}
    if all(disk.get("hours") is not None for disk in disks):
        line["max_hours"] = math.ceil(max(disk["hours"] for disk in disks) / 100) * 100 + _SPARE_HOURS
    return line


def _nics(hardware: Json) -> Json | list[Json]:
    speeds = Counter(
        speed for nic in parts.nics(hardware) if (speed := parts.link_speed(nic)) and speed >= 1000
    )
    return _one_or_many(
        [{"count": n, "speed": f"{speed / 1000:g}Gbit"} for speed, n in sorted(speeds.items())]
    )


def _limits(host: HostReport, model: str | None) -> list[Json]:
    values: dict[tuple[str, str, str, str | None], list[float]] = defaultdict(list)
    noisy = {(result.tool, result.case): result.details.get("tolerance") or 0 for result in host.results}
    for result in host.results:
        if result.status != "ok" or result.excluded or result.tool in NOT_COMPARED:
            continue
        only, kind = result.details.get("judge"), (result.details.get("disk") or {}).get("kind")
        for name, value in result.metrics.items():
            metric = METRICS.get(result.tool, {}).get(name)
            if metric and metric.headline and metric.tolerance and (only is None or name in only):
                values[result.tool, name, result.case, kind if kind in DISK_KINDS else None].append(value)
    limits = []
    for (tool, name, case, kind), figures in values.items():
        # A limit with no kind covers the disks that have one too.
        others = [] if kind else [v for each in DISK_KINDS for v in values.get((tool, name, case, each), [])]
        if min(figures + others) > 0:
            scope = _stated({"model": model, "tool": tool, "case": case, "kind": kind, "metric": name})
            limits.append(scope | _bound(METRICS[tool][name], figures + others, noisy[tool, case]))
    return limits


def _bound(metric: Metric, figures: list[float], own_tolerance: float) -> Json:
    margin = _MARGIN * max(metric.tolerance or 0, own_tolerance)
    key, bound = (
        ("min", min(figures) * (1 - margin))
        if metric.better == "higher"
        else ("max", max(figures) * (1 + margin))
    )
    rounded = float(f"{bound:.3g}")
    return {key: int(rounded) if rounded.is_integer() else rounded}
