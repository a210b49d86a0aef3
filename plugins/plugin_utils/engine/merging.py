"""Copy several runs into one. Where a host ran a tool in two of them, the later is a re-test."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from datetime import datetime

from .. import judging
from ..model import VERSION, Json, RackbenchError
from ..reporting.text import some
from ..store import DamagedError, HostRecord, Job, Store
from ..store.assembly import copy_job, document_names, has_figures
from ..store.imported import Imports
from .enrolment import note_problem

# By host and tool: how many generations earlier runs have taken.
Offsets = dict[tuple[str, str], int]


def in_order(sources: list[Store]) -> list[Store]:
    """Oldest first, and each once."""
    distinct = list({source.path: source for source in sources}.values())
    return sorted(distinct, key=_started)


def _started(store: Store) -> float:
    try:
        return datetime.fromisoformat(store.info["started"]).timestamp()
    except (KeyError, TypeError, ValueError) as error:
        raise RackbenchError(
            f"{store.path / 'run.json'} is damaged: it does not say when the run began. Restore it."
        ) from error


def merge(store: Store, sources: list[Store]) -> None:
    profile = _profile(sources)
    origin = [f"Merged from {', '.join(source.id for source in sources)}"]
    for source in sources:
        if repeated := [name for name in source.host_names() if _repeats(store, source, name)]:
            origin.append(f"{source.id} counts as a re-test of {some(repeated, 4)}")
        _add_run(store, source)
        store.note_hosts(*source.info.get("hosts", []))
    infos = [source.info for source in sources]
    store.update(
        version=VERSION,
        profile=profile,
        origin="; ".join(origin),
        inventory=list(dict.fromkeys(name for info in infos for name in info.get("inventory", []))),
        unread=[file for info in infos for file in info.get("unread", [])],
        command=_shared_command(infos),
    )


def _repeats(store: Store, source: Store, name: str) -> bool:
    """Whether the source's figures may take the place of some that the host has."""
    tools = (store.host(name).tools.keys() & source.host(name).tools.keys()) - {"survey"}
    return bool(tools or (Imports(store, name).logs and Imports(source, name).logs))


def expect(store: Store, hosts: list[str]) -> None:
    """A slice that never started must not leave a fleet that looks whole."""
    message = "The host is in none of the merged runs. Test it, or leave it out with --limit."
    for name in set(hosts).difference(store.host_names()):
        note_problem(store, name, "host", "not_run", message)


def _profile(sources: list[Store]) -> str | None:
    measuring = [source for source in sources if has_figures(source)] or sources[-1:]
    smoke = [source.id for source in measuring if source.info.get("profile") == "smoke"]
    if smoke and len(smoke) < len(measuring):
        raise RackbenchError(
            f"{', '.join(smoke)} used the smoke profile, whose wide tolerances would hide faults in the "
            "other runs. Leave it out of rackbench_runs."
        )
    return next((profile for source in reversed(measuring) if (profile := source.info.get("profile"))), None)


def _shared_command(infos: list[Json]) -> Json | None:
    """A re-test command is right only where every run reached its hosts in the same way."""
    commands = [info.get("command") or {} for info in infos]
    if not all(commands) or any(command["options"] != commands[0]["options"] for command in commands):
        return None
    last: Json = next((c for c in reversed(commands) if "benchmark" in c["playbook"]), commands[-1])
    return last if all(command["tags"] == last["tags"] for command in commands) else last | {"tags": []}


def _add_run(store: Store, source: Store) -> None:
    names = source.host_names()
    offsets = {
        (name, tool): state["generation"] + 1
        for name in names
        for tool, state in store.host(name).tools.items()
    }
    for name in names:
        theirs = source.host(name)
        with store.editing(name) as record:
            _refuse_namesake(record, theirs, source)
            _add_record(record, theirs, offsets)
        for tool in theirs.tools:
            for job in source.jobs(name, tool):
                _shift(copy_job(job, store, name, tool), name, tool, offsets)
        _add_imports(Imports(store, name), Imports(source, name))
    for document in document_names(source):
        if document != "acceptance":
            store.save_document(document, store.document(document) | source.document(document))


def _refuse_namesake(record: HostRecord, theirs: HostRecord, source: Store) -> None:
    ours, other = judging.known_serial(record.hardware), judging.known_serial(theirs.hardware)
    if ours and other and ours != other:
        raise RackbenchError(
            f"{record.name} has the serial {other} in run {source.id} and {ours} in an earlier one: "
            "two servers. Leave one of the runs out, or put them side by side with compare.yml."
        )


def _add_record(record: HostRecord, theirs: HostRecord, offsets: Offsets) -> None:
    record.rack, record.model = theirs.rack or record.rack, theirs.model or record.model
    if theirs.hardware:
        repeated = record.tools.keys() & theirs.tools.keys()
        earlier = record.hardware if repeated else record.hardware_before
        record.hardware_before, record.hardware = theirs.hardware_before or earlier, theirs.hardware
        record.problems.pop("host", None)
    for tool, state in theirs.tools.items():
        record.tools[tool] = state | {"generation": state["generation"] + offsets.get((record.name, tool), 0)}
        record.problems.pop(tool, None)
    record.problems |= theirs.problems


def _shift(job: Job, name: str, tool: str, offsets: Offsets) -> None:
    """A damaged plan is copied as it is, and stays a finding."""
    with contextlib.suppress(DamagedError):
        record, offset = job.record, offsets.get((name, tool), 0)
        samples = [step.sample for step in record.plan.steps if step.sample]
        for details in (sample.details for sample in samples + [o.sample for o in record.plan.omissions]):
            if "peer_retests" in details:
                details["retests"] += offset
                details["peer_retests"] += offsets.get((details["peer"], tool), 0)
        reason = "retest" if offset and record.reason == "first" else record.reason
        job.create(replace(record, generation=record.generation + offset, reason=reason))


def _add_imports(ours: Imports, theirs: Imports) -> None:
    offset = max((log.generation + 1 for log in ours.logs), default=0)
    for log in theirs.logs:
        ours.add(replace(log, generation=log.generation + offset), theirs.content(log) if log.log else None)
    if theirs.logs:
        ours.save()
