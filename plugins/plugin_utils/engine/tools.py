"""The table of tools: which planner and parser belong to each role."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..model import Fleet, Host, Json, Plan, Result, Step
from ..planning import (
    burn_in,
    database,
    fio,
    geekbench,
    hpl,
    mbw,
    netperf,
    nfs,
    osbench,
    ping,
    stream,
    survey,
    sysbench,
    targets,
)
from ..planning.cases import Catalog
from ..planning.timetable import PairTest, plan_pairs
from . import burn_in as burn_in_logs
from .reading import JobReader, Reading

Planner = Callable[[Fleet], dict[str, Plan]]
SampleReader = Callable[[JobReader, list[Step], Json], Reading | None]


def _with(parser: str) -> SampleReader:
    return lambda reader, steps, hardware: reader.read(parser, steps, hardware)


def _read_nfs(reader: JobReader, steps: list[Step], hardware: Json) -> Reading | None:
    """An I/O error on NFS points at the server or the network, and not at the client's hardware."""
    reading = reader.read("fio", steps, hardware)
    if reading:
        reading.entry.fault, reading.settled = False, not reading.entry.problems
    return reading


class Search(NamedTuple):
    """Trials that run before the plan is made, and what draws the conclusions from them."""

    plan: Planner
    decide: Callable[[Fleet], None]


@dataclass(frozen=True)
class Tool:
    plan: Planner
    read: SampleReader
    catalog: Catalog | None
    # Raises RackbenchError for variables that do not go together.
    check: Callable[[Json], None] = lambda settings: None
    # Whether benchmark.yml runs it on a host with these variables.
    applies: Callable[[Json], bool] = lambda settings: True
    # The devices and directories that a host must examine before it is planned.
    inspection: Callable[[Host], Json] = lambda host: {}
    # The other software that a host needs for it, by the names in the role's vars.
    extras: Callable[[Host], list[str]] = lambda host: []
    # Whether a host's results so far forbid going on with it.
    spares: Callable[[Host], bool] = lambda host: False
    search: Search | None = None
    paired: PairTest | None = None
    # Whether a host that is behind its peers is measured again, on its own.
    confirms: bool = True
    summarise: Callable[[Result, list[Reading]], None] = lambda result, readings: None
    # Roles whose variables it reads beside its own.
    borrows: tuple[str, ...] = ()


TOOLS = {
    "survey": Tool(
        lambda fleet: {h.name: survey.steps(h, "before") for h in fleet.hosts}, _with("survey"), None
    ),
    "hpl": Tool(
        hpl.plan, _with("hpl"), hpl.CATALOG, extras=hpl.extras, search=Search(hpl.plan_search, hpl.decide)
    ),
    "stream": Tool(stream.plan, _with("stream"), stream.CATALOG),
    "mbw": Tool(mbw.plan, _with("mbw"), mbw.CATALOG),
    "osbench": Tool(osbench.plan, _with("osbench"), osbench.CATALOG),
    "sysbench": Tool(
        sysbench.plan, _with("sysbench"), sysbench.CATALOG, check=database.check, extras=sysbench.extras
    ),
    "burn_in": Tool(
        burn_in.plan,
        burn_in_logs.read,
        burn_in.CATALOG,
        check=burn_in.check,
        applies=lambda settings: bool(burn_in.cases(settings)),
        spares=burn_in.has_overheated,
        summarise=burn_in_logs.summarise,
        borrows=("hpl", "fio"),
        confirms=False,
    ),
    "geekbench": Tool(
        geekbench.plan,
        _with("geekbench"),
        geekbench.CATALOG,
        check=geekbench.check,
        summarise=lambda result, readings: geekbench.accept_upload(result),
        applies=lambda settings: bool(settings["geekbench_enabled"]),
    ),
    "fio": Tool(fio.plan, _with("fio"), fio.CATALOG, check=targets.check, inspection=targets.inspection),
    "nfs_fio": Tool(
        nfs.plan,
        _read_nfs,
        nfs.CATALOG,
        check=nfs.check,
        applies=lambda settings: bool(nfs.share(settings)),
        extras=lambda host: ["nfs_client"] if host.settings["nfs_fio_export"] else [],
        borrows=("fio",),
        confirms=False,
    ),
    "netperf": Tool(
        partial(plan_pairs, test=netperf.TEST), _with("netperf"), netperf.CATALOG, paired=netperf.TEST
    ),
    "ping": Tool(
        partial(plan_pairs, test=ping.TEST),
        _with("ping"),
        ping.CATALOG,
        extras=ping.extras,
        paired=ping.TEST,
        borrows=("netperf",),
    ),
}


def check_settings(name: str, settings: Json) -> None:
    """Raises RackbenchError, naming the variable."""
    tool = TOOLS[name]
    if tool.catalog:
        tool.catalog.select(settings)
    tool.check(settings)
