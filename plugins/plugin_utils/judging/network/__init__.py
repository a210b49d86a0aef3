"""Which end of a slow or lossy pair is at fault.

A test from one host to another involves two ends: the first's sending and the second's receiving. An end that
took part in a good test is sound. An end that is bad even with a sound partner is at fault.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ...metrics import PAIRED
from ...model import Finding, Result, Run
from . import findings
from .checks import cross_checks
from .evidence import Evidence, gather
from .rating import fills_link
from .trials import End, Trial

__all__ = ["cross_checks", "judge"]

# With fewer hosts than this, it takes only one or two slow ones to make every pair slow alike.
_FEW_HOSTS = 6


def judge(run: Run, tolerances: Mapping[str, float]) -> None:
    """Add one finding for each fault of a port, and take faulty hosts' partners out of the statistics."""
    tools = {tool: list(gather(run, tool, tolerances).values()) for tool in PAIRED}
    guilty = {end for cases in tools.values() for case in cases for end in case.guilty}
    for tool, cases in tools.items():
        _add(run, [found for case in cases for found in findings.of_case(case)])
        _add(run, findings.unheard(tool, cases))
        for case in cases:
            for trial in case.trials:
                if reason := _acquittal(case, trial, guilty):
                    _excuse(trial.result, f"This says nothing of {trial.sender.host}: {reason}.")
    _admit_blindness(run, [trial for case in tools["netperf"] for trial in case.trials])


def _add(run: Run, found: Iterable[tuple[str, Finding]]) -> None:
    seen: dict[tuple[str, str, str | None], Finding] = {}
    for name, finding in found:
        first = seen.setdefault((name, finding.code, finding.slot), finding)
        if first is finding:
            run.hosts[name].findings.append(finding)
        elif finding.message not in (first.message, *first.context):
            first.context.append(finding.message)
            first.evidence += finding.evidence


def _acquittal(case: Evidence, trial: Trial, guilty: set[End]) -> str | None:
    """Why a test is not to be held against its sender. A faulty partner taints even figures that passed."""
    sender, receiver = trial.ends
    if sender in case.guilty:
        lost_partner = trial.state == "broken" and receiver not in case.sound
        return f"{receiver.host} could not be tested" if lost_partner else None
    round_trip = trial.metric != "throughput_mbit_s"
    if receiver in guilty or (round_trip and receiver._replace(sends=True) in guilty):
        settled = sender in case.sound or trial.state != "broken"
        return f"{receiver.host} is at fault" if settled else None
    if trial.state == "good" or sender not in case.sound:
        return None
    return "it is sound with other servers"


def _excuse(result: Result, reason: str) -> None:
    if result.problems:
        result.notes += result.problems
        result.status, result.problems = ("ok", []) if result.status == "ok" else ("skipped", [reason])
    result.excluded = reason


def _admit_blindness(run: Run, trials: list[Trial]) -> None:
    measured = [trial for trial in trials if trial.result.metrics]
    hosts = {end.host for trial in measured for end in trial.ends}
    if len(hosts) < _FEW_HOSTS and not any(fills_link(trial.result) for trial in measured):
        for name in hosts:
            run.hosts[name].not_checked.append(
                f"netperf against the line rate: it is unknown, and {len(hosts)} servers are too few to tell "
                "if every pair is slow alike. State a minimum in rackbench_limits."
            )
