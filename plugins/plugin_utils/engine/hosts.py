"""One host's stored jobs as its part of the run: hardware, results, and what went wrong outside any step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from .. import judging
from ..judging.validity import gap_finding
from ..model import Finding, HostReport, Json, Outcome
from ..parsers.survey import read_survey
from ..store import Job, Store
from .reading import explain
from .results import SEARCH, Ledger, readable_jobs
from .tools import TOOLS


def _job_findings(tool: str, job: Job) -> Iterator[Finding]:
    if (job.end or {}).get("rebooted"):
        message = f"The server restarted while {tool} was running (job planned {job.record.planned})."
        severity: Literal["fail", "warn"] = "fail" if tool == "burn_in" else "warn"
        yield Finding(severity, "unexpected_reboot", message, tool, evidence=[f"{job.relative}/end.json"])
    for step in job.record.plan.always:
        outcome = job.outcome(step.id)
        if outcome and outcome.failed and not outcome.cause:
            yield Finding("warn", "cleanup_failed", explain(step, outcome), tool, owner="site")


def _survey(jobs: Iterable[Job]) -> Json | None:
    """A run that was continued has several readings after its one before."""
    moments: list[dict[str, Outcome]] = []
    for job in jobs:
        outcomes = {step.id: outcome for step in job.record.plan.steps if (outcome := job.outcome(step.id))}
        if outcomes and job.record.phase == "before":
            moments = [outcomes]
        elif outcomes and moments:
            moments.append(outcomes)
    if not moments:
        return None
    *earlier, survey = (read_survey(moments[0], after) for after in moments[1:] or [{}])
    if earlier:
        survey["earlier"] = [{"health": each["health"], "logs": each["logs"]} for each in earlier]
    return survey


class StoredHost:
    def __init__(self, store: Store, name: str, only: list[str] | None) -> None:
        self.store, self.record = store, store.host(name)
        self.tools = [tool for tool in TOOLS if tool in self.record.tools and (only is None or tool in only)]
        self.jobs = {tool: list(readable_jobs(store, name, tool)) for tool in {"survey", *self.tools}}
        self.ledgers = {
            tool: Ledger(self.jobs[tool], self.record, tool) for tool in self.tools if tool != "survey"
        }

    def report(self) -> HostReport:
        record = self.record
        host = HostReport(rack=record.rack, model=record.model, tools=self.tools)
        host.hardware = self._hardware(record.hardware, 0)
        if record.hardware_before:
            host.changes = judging.changes(self._hardware(record.hardware_before, 1), host.hardware)
        host.results = [result for ledger in self.ledgers.values() for result in ledger.results()]
        host.findings = [finding for tool in self.tools for finding in self._tool_findings(tool)]
        all_finished = bool(self.tools) and all(map(self._is_finished, self.tools))
        for scope in ("host", "tags"):
            problem = record.problems.get(scope)
            # Losing a host after it has finished takes nothing from its results.
            if problem and not (scope == "host" and all_finished):
                host.findings.insert(0, gap_finding(problem["code"], problem["message"]))
        return host

    def _hardware(self, facts: Json, generations_ago: int) -> Json:
        if not facts or "survey" not in self.record.tools:
            return dict(facts)
        generation = max(0, self.record.tools["survey"]["generation"] - generations_ago)
        survey = _survey(job for job in self.jobs["survey"] if job.record.generation <= generation)
        return facts | ({"survey": survey} if survey else {})

    def _current_jobs(self, tool: str) -> list[Job]:
        return [
            job for job in self.jobs[tool] if job.record.generation == self.record.tools[tool]["generation"]
        ]

    def _is_finished(self, tool: str) -> bool:
        """A job that status.yml collected counts, though no controller saw the tool through."""
        own = [job for job in self._current_jobs(tool) if job.record.phase != SEARCH]
        return bool(self.record.tools[tool]["finished"] or (own and own[-1].end))

    def _has_open_job(self, tool: str) -> bool:
        return any(not job.end for job in self._current_jobs(tool))

    def _servers(self, tool: str) -> Iterable[str | None]:
        if tool in self.ledgers:
            return self.ledgers[tool].servers()
        return [job.record.server for job in self.jobs[tool] if job.record.phase == "before"][-1:]

    def _tool_findings(self, tool: str) -> Iterator[Finding]:
        if len(self.jobs[tool]) < len(self.store.jobs(self.record.name, tool)):
            message = f"A plan.json of {tool} is damaged. Continue the run to measure its cases again."
            yield gap_finding("store_damaged", message, tool)
        for job in self._current_jobs(tool):
            yield from _job_findings(tool, job)
        now = judging.known_serial(self.record.hardware)
        if now and (others := sorted(server for server in self._servers(tool) if server and server != now)):
            message = (
                f"{tool} ran on the server {others[0]}, and this host is now {now}. Re-test all its cases."
            )
            yield gap_finding("other_server", message, tool)
        if problem := self.record.problems.get(tool):
            yield gap_finding(problem["code"], f"{tool}: {problem['message']}", tool)
        elif not self._is_finished(tool) and ("host" not in self.record.problems or self._has_open_job(tool)):
            message = f"{tool} did not finish. Continue the run with rackbench_run_id={self.store.id}."
            yield gap_finding("not_finished", message, tool)
