"""A visit to a host by a command that does not drive its run: status.yml or cleanup.yml."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from pathlib import Path

from .. import units
from ..model import Json, RackbenchError
from ..store import Job, Store
from . import runner, schedule
from .results import jobs_by_tool
from .session import Session


def stores(settings: Json, known_to_host: list[str], strict: bool = False) -> list[Store]:
    """The run that is named, then those that the host has worked for. Failing both, the latest.

    One that is not stored here is passed over, unless it is named and `strict` is set.
    """
    results, named = Path(settings["rackbench_results_dir"]), settings["rackbench_run_id"]
    found = [Store.open(results, named)] if named and strict else []
    for run_id in list(filter(None, [named, *known_to_host])) or ["latest"]:
        with contextlib.suppress(RackbenchError):
            found.append(Store.open(results, run_id))
    return list({store.path: store for store in found}.values())


def call_off(session: Session, store: Store, name: str) -> None:
    """A controller that is still there would start the next job, or the hosts that wait their turn."""
    other = store.info.get("controller")
    if other and other != session.controller and not session.sees_ended(other):
        store.call_off(name, other)


def stored_jobs(stores: Iterable[Store], name: str) -> list[str]:
    """The ids of those that the host need not keep."""
    return [job.record.id for store in stores for tool, job in jobs_by_tool(store, name) if job.end]


def _look_in(link: runner.Link | None, job: Job) -> str | None:
    if not link:
        return "not collected under --check"
    answer = runner.call(link, job, "polled")
    if answer["state"] in ("ended", "unknown"):
        return None
    left = schedule.time_left(job) - answer["current_s"]
    return f"{runner.current_case(job, answer) or 'waiting'}, about {units.duration_text(max(0, left))} left"


def collect(link: runner.Link | None, store: Store, name: str) -> str:
    """Store what the host has finished, and say where it is. Without a link, only the store is read."""
    jobs = jobs_by_tool(store, name)
    running = {tool: line for tool, job in jobs if not job.end and (line := _look_in(link, job))}
    ends = {tool: job.end for tool, job in jobs if tool not in running}
    broken = {tool: f"its job {end['problem']}" for tool, end in ends.items() if end and end["problem"]}
    tools = store.host(name).tools
    others = [tool for tool in tools if tool not in running | broken]
    done = [tool for tool in others if tools[tool]["finished"] or ends.get(tool)]
    parts = [] if running else ["idle"]
    parts += [f"{tool}: {line}" for tool, line in (running | broken).items()]
    parts.append(f"done: {', '.join(done) or 'nothing'}")
    if waiting := [tool for tool in others if tool not in done]:
        parts.append(f"to do: {', '.join(waiting)}")
    return f"run {store.id}; {'; '.join(parts)}"
