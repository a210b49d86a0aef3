"""Sorting results into cohorts: those that are alike enough to be compared."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..metrics import METRICS
from ..model import Result, Run
from .acceptance import Acceptance
from .imported import is_imported
from .outliers import Band, band

# Pair tests and shared storage are not one host's doing. Geekbench only informs.
NOT_COMPARED = frozenset({"netperf", "ping", "nfs_fio", "geekbench"})

_encode = json.JSONEncoder(sort_keys=True, default=str).encode


class Likeness(NamedTuple):
    model: str | None
    tool: str
    case: str
    version: str | None
    variant: str | None
    params: str
    target: tuple[object, ...]


class Member(NamedTuple):
    host: str
    result: Result


Cohorts = dict[Likeness, list[Member]]


@dataclass
class Comparison:
    """One metric of one cohort."""

    like: Likeness
    name: str
    members: list[Member]
    band: Band

    def value(self, member: Member) -> float:
        return member.result.metrics[self.name]

    @property
    def noun(self) -> str:
        return "like disk" if self.like.target[0] == "disk" else "like server"


def cohorts(run: Run, acceptance: Acceptance, tool: str | None = None) -> Cohorts:
    found: Cohorts = {}
    # A fleet has few sets of parameters, and repr is much quicker than sorting and encoding each anew.
    encoded: dict[str, str] = {}
    for name, host in run.hosts.items():
        model = acceptance.model_of(host)
        for result in host.results:
            # An imported netperf log has no pair to be judged with, so it is held against its like.
            compared = result.tool not in NOT_COMPARED or (result.tool == "netperf" and is_imported(result))
            wanted = compared and tool in (None, result.tool)
            if wanted and result.status == "ok" and not result.excluded:
                if (params := repr(result.params)) not in encoded:
                    encoded[params] = _encode(result.params)
                found.setdefault(_likeness(model, result, encoded[params]), []).append(Member(name, result))
    return found


def likeness(model: str | None, result: Result) -> Likeness:
    return _likeness(model, result, _encode(result.params))


def comparisons(like: Likeness, members: list[Member], acceptance: Acceptance) -> Iterator[Comparison]:
    for name, metric in METRICS.get(like.tool, {}).items():
        tolerance = acceptance.tolerance(like.tool, name)
        if tolerance is None or metric.better is None:
            continue
        if judged := [member for member in members if _judged(member.result, name)]:
            tolerance = max(tolerance, *(member.result.details.get("tolerance") or 0 for member in judged))
            values = (member.result.metrics[name] for member in judged)
            yield Comparison(like, name, judged, band(values, metric, tolerance))


def _judged(result: Result, name: str) -> bool:
    only = result.details.get("judge")
    return math.isfinite(result.metrics.get(name, math.nan)) and (only is None or name in only)


def _likeness(model: str | None, result: Result, params: str) -> Likeness:
    target: tuple[object, ...] = ("target", result.target)
    if disk := result.details.get("disk"):
        # A file system stands between a file test and its disk.
        place = "raw" if (result.target or "").startswith("/dev/") else "file"
        target = ("disk", disk.get("kind"), disk.get("model"), disk.get("size_bytes"), place)
    return Likeness(model, result.tool, result.case, result.tool_version, result.variant, params, target)
