"""The few figures that stand for a host in summaries."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from ..metrics import Metric
from ..model import HostReport
from .figures import Cohorts, Series, blamed, metric_info, tool_order
from .text import finite

MAIN = (
    ("hpl", "all_cores", "gflops"),
    ("stream", "all_cores", "triad_mb_s"),
    ("sysbench", "cpu_all", "events_s"),
    ("fio", "randread_4k_q32", "read_iops"),
    ("fio", "read_1m_q32", "read_mib_s"),
    ("netperf", "tcp_stream", "throughput_mbit_s"),
    ("netperf", "tcp_rr", "transactions_s"),
)
# These have sections of their own. One client's share or one round says little of a host.
_APART = ("nfs_fio", "burn_in")


@dataclass(frozen=True)
class Column:
    tool: str
    case: str
    metric: str
    disk_kind: str
    variant: str

    @classmethod
    def of(cls, series: Series) -> Column:
        kind = series.kind
        return cls(kind.tool, kind.case, series.metric, kind.disk_kind, kind.variant)

    @property
    def info(self) -> Metric:
        return metric_info(self.tool, self.metric)

    @property
    def title(self) -> str:
        variant = f"[{self.variant}]" if self.variant else ""
        return " ".join(filter(None, (self.tool, self.case, self.disk_kind, self.metric, variant)))


@dataclass(frozen=True)
class Figure:
    value: float
    outlier: bool


class Headlines:
    """Each tool's main cases or, where the run has none of them, the one with the most results."""

    def __init__(self, cohorts: Cohorts) -> None:
        self._cohorts = cohorts
        every = [series for series in cohorts.series if series.kind.tool not in _APART]
        chosen = _choose(every)
        self._cases = {(tool, case) for tool, case, _metric in chosen}
        self.series = sorted(
            (series for series in every if _key(series) in chosen), key=lambda s: chosen[_key(s)]
        )
        self.columns = list(dict.fromkeys(map(Column.of, self.series)))
        self._wanted = chosen

    def of(self, host: HostReport) -> list[Figure | None]:
        """A figure for each column: the worst one, where the host has several disks or ports."""
        pointed = blamed(host)
        found: dict[Column, list[Figure]] = {}
        for result in host.results:
            cohort = self._cohorts.of(result) if (result.tool, result.case) in self._cases else None
            for metric, series in cohort.series.items() if cohort else ():
                value = result.metrics.get(metric)
                if _key(series) in self._wanted and finite(value):
                    outlier = (result.tool, result.case, result.target, metric) in pointed
                    found.setdefault(Column.of(series), []).append(Figure(value, outlier))
        return [_worst(found.get(column, []), column.info) for column in self.columns]


def _key(series: Series) -> tuple[str, str, str]:
    return series.kind.tool, series.kind.case, series.metric


def _choose(every: list[Series]) -> dict[tuple[str, str, str], int]:
    """The tool, case and metric of each headline, with its place in the order."""
    present: Counter[tuple[str, str, str]] = Counter()
    for series in every:
        present[_key(series)] += len(series.values)
    chosen = [key for key in MAIN if key in present]
    tools = {tool for tool, _case, _metric in chosen}
    for series in sorted(
        every, key=lambda s: (tool_order(s.kind.tool), not s.info.headline, -present[_key(s)])
    ):
        if series.kind.tool not in tools:
            tools.add(series.kind.tool)
            chosen.append(_key(series))
    return {key: place for place, key in enumerate(chosen)}


def _worst(figures: list[Figure], info: Metric) -> Figure | None:
    pick = max if info.better == "lower" else min
    return pick(figures, key=lambda figure: figure.value, default=None)
