"""Figures of like results, gathered over the fleet."""

from __future__ import annotations

import json
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..metrics import METRICS, PAIRED, Metric
from ..model import Finding, HostReport, Json, Result, Run
from .text import natural

_TOOLS = {tool: index for index, tool in enumerate(METRICS)}


def metric_info(tool: str | None, metric: str) -> Metric:
    """A metric with no row in the table is shown under its own name, and not rated."""
    return METRICS.get(tool or "", {}).get(metric) or Metric(metric, "", None, "mean")


def tool_order(tool: str) -> tuple[int, str]:
    return _TOOLS.get(tool, len(_TOOLS)), tool


def disk_of(result: Result) -> Json:
    return result.details.get("disk") or {}


def counts(result: Result) -> bool:
    """Whether the result belongs in statistics."""
    return result.status == "ok" and not result.excluded


def figures_of(result: Result) -> Iterator[tuple[str, float]]:
    return ((metric, value) for metric, value in result.metrics.items() if math.isfinite(value))


def blamed(host: HostReport) -> set[tuple[str | None, ...]]:
    """The tool, case, target and metric of each figure that a finding points at.

    Not those that were slow only once: the figure that is shown may be the sound one.
    """
    found: set[tuple[str | None, ...]] = set()
    for finding in (f for f in host.findings if f.metric and f.code != "slow_once"):
        if finding.tool in PAIRED and finding.evidence:
            # A fault in receiving shows in the partners' figures, and the host's own may be sound.
            own = (result for result in host.results if is_evidence(result, finding))
            found.update((result.tool, result.case, result.target, finding.metric) for result in own)
        else:
            found.add((finding.tool, finding.case, finding.target, finding.metric))
    return found


def is_evidence(result: Result, finding: Finding) -> bool:
    return bool(result.raw) and result.raw[0] in finding.evidence


class Kind(NamedTuple):
    """What like results have in common."""

    model: str
    tool: str
    case: str
    disk_kind: str
    disk_model: str
    variant: str
    version: str
    params: str

    @property
    def disk(self) -> str:
        return f"{self.disk_kind} {self.disk_model}".strip()


class Outlier(NamedTuple):
    host: str
    target: str | None
    value: float


@dataclass
class Series:
    """One metric of like results."""

    kind: Kind
    params: Json
    metric: str
    values: list[float] = field(default_factory=list)
    outliers: list[Outlier] = field(default_factory=list)

    @cached_property
    def info(self) -> Metric:
        return metric_info(self.kind.tool, self.metric)

    @cached_property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def label(self) -> str:
        return self.info.label + (f" [{self.kind.variant}]" if self.kind.variant else "")

    @property
    def rated(self) -> bool:
        return bool(self.info.headline or self.info.tolerance is not None or self.outliers)


@dataclass
class Cohort:
    """Like results, and their figures by metric."""

    kind: Kind
    results: list[Result] = field(default_factory=list)
    series: dict[str, Series] = field(default_factory=dict)


class Cohorts:
    """Every result that counts, with those like it."""

    def __init__(self, run: Run) -> None:
        self._by_kind: dict[Kind, Cohort] = {}
        self._by_result: dict[int, Cohort] = {}
        self._params: dict[str, str] = {}
        for name, host in run.hosts.items():
            pointed = blamed(host)
            for result in filter(counts, host.results):
                self._add(name, host, result, pointed)
        self.all = sorted(
            self._by_kind.values(),
            key=lambda c: (natural(c.kind.model), tool_order(c.kind.tool), c.kind.disk, natural(c.kind.case)),
        )

    def of(self, result: Result) -> Cohort | None:
        return self._by_result.get(id(result))

    @property
    def series(self) -> list[Series]:
        return [series for cohort in self.all for series in cohort.series.values()]

    def _add(self, name: str, host: HostReport, result: Result, pointed: set[tuple[str | None, ...]]) -> None:
        kind = self._kind(host, result)
        cohort = self._by_kind.get(kind) or self._by_kind.setdefault(kind, Cohort(kind))
        cohort.results.append(result)
        self._by_result[id(result)] = cohort
        for metric, value in figures_of(result):
            if metric not in cohort.series:
                cohort.series[metric] = Series(kind, result.params, metric)
            series = cohort.series[metric]
            series.values.append(value)
            if pointed and (result.tool, result.case, result.target, metric) in pointed:
                series.outliers.append(Outlier(name, result.target, value))

    def _kind(self, host: HostReport, result: Result) -> Kind:
        # Most hosts share their parameters, and repr is several times as fast as sorted JSON.
        written = repr(result.params)
        if written not in self._params:
            self._params[written] = json.dumps(result.params, sort_keys=True)
        disk = disk_of(result)
        return Kind(
            host.model or "",
            result.tool,
            result.case,
            disk.get("kind") or "",
            disk.get("model") or "",
            result.variant or "",
            result.tool_version or "",
            self._params[written],
        )
