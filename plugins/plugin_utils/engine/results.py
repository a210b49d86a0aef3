"""Replay a host's jobs for one tool, and pool their samples into results."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from statistics import fmean

from ..model import Json, Omission, Reason, Result, Sample, Step
from ..store import DamagedError, HostRecord, Job, Store
from .reading import JobReader, Reading
from .tools import TOOLS

Key = tuple[str, str | None]
SEARCH = "search"


def _disk_serial(sample: Sample) -> str | None:
    serial: str | None = sample.details.get("disk", {}).get("serial")
    return serial


def fingerprint(sample: Sample, version: str | None) -> str:
    """After a restart, a device's name may stand for another disk."""
    return json.dumps([sample.params, sample.variant, version, _disk_serial(sample)], sort_keys=True)


def by_metric(repeats: list[dict[str, float]]) -> dict[str, list[float]]:
    samples: dict[str, list[float]] = {}
    for metrics in repeats:
        for name, value in metrics.items():
            samples.setdefault(name, []).append(value)
    return samples


@dataclass
class Attempt:
    """The samples that may be pooled: of one case and target, with equal parameters, for one reason."""

    sample: Sample
    version: str | None
    generation: int
    reason: Reason
    readings: dict[int, Reading] = field(default_factory=dict)
    omission: Omission | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        return fingerprint(self.sample, self.version), self.generation, self.reason

    @property
    def disk(self) -> str | None:
        return _disk_serial(self.sample)

    @property
    def settled(self) -> bool:
        return not self.omission and all(reading.settled for reading in self.readings.values())


def readable_jobs(store: Store, host: str, tool: str) -> Iterator[Job]:
    for job in store.jobs(host, tool):
        with contextlib.suppress(DamagedError):
            if job.record:
                yield job


def jobs_by_tool(store: Store, host: str) -> list[tuple[str, Job]]:
    return [(tool, job) for tool in TOOLS for job in readable_jobs(store, host, tool)]


def read_job(job: Job, tool: str, hardware: Json) -> Iterator[Reading]:
    plan, end = job.record.plan, job.end
    unfinished = f"Not measured: the job {end['problem']}." if end and end["problem"] else "Not measured yet."
    reader = JobReader(plan.steps, job.outcome, unfinished)
    samples: dict[tuple[object, ...], list[Step]] = {}
    for step in plan.steps:
        if step.sample:
            samples.setdefault((step.sample.case, step.sample.target, step.sample.repeat), []).append(step)
    for steps in samples.values():
        if reading := TOOLS[tool].read(reader, steps, hardware):
            reading.details["job"] = job.record.id.rpartition("-")[2]
            reading.server = job.record.server
            yield reading


class Ledger:
    """Every attempt at every case of one tool on one host."""

    def __init__(self, jobs: Iterable[Job], host: HostRecord, tool: str, trials: bool = False) -> None:
        self.tool, self.host = tool, host
        self.attempts: dict[Key, list[Attempt]] = {}
        for job in jobs:
            if (job.record.phase == SEARCH) == trials:
                self._replay(job, read_job(job, tool, host.hardware))
            elif not trials and job.record.generation == host.tools[tool]["generation"]:
                # A trial gives no result, but one that fails its residual check shows a fault all the same.
                self._replay(job, (r for r in read_job(job, tool, host.hardware) if r.entry.fault))

    @classmethod
    def of(cls, store: Store, name: str, tool: str, trials: bool = False) -> Ledger:
        return cls(readable_jobs(store, name, tool), store.host(name), tool, trials)

    def _replay(self, job: Job, readings: Iterator[Reading]) -> None:
        record = job.record
        if record.replans:
            self._forget_unsettled(record.generation)
        for omission in record.plan.omissions:
            attempt = Attempt(
                omission.sample, record.tool_version, record.generation, record.reason, omission=omission
            )
            earlier = self.attempts.setdefault((omission.sample.case, omission.sample.target), [])
            # Skipping a case clears nothing that was measured.
            if omission.status == "invalid" or not any(other.readings for other in earlier):
                earlier[:] = [*(other for other in earlier if not other.omission), attempt]
        for reading in readings:
            sample = reading.sample
            attempt = Attempt(sample, record.tool_version, record.generation, record.reason)
            earlier = self.attempts.setdefault((sample.case, sample.target), [])
            earlier[:] = [other for other in earlier if not other.omission]
            if not earlier or earlier[-1].identity != attempt.identity:
                earlier.append(attempt)
            old = earlier[-1].readings.get(sample.repeat)
            if not old or not old.entry.fault:
                earlier[-1].readings[sample.repeat], earlier[-1].sample = reading, sample

    def _forget_unsettled(self, generation: int) -> None:
        for key, attempts in list(self.attempts.items()):
            for attempt in attempts:
                if attempt.generation == generation and attempt.reason != "confirm":
                    attempt.readings = {
                        n: reading for n, reading in attempt.readings.items() if reading.settled
                    }
            attempts[:] = [attempt for attempt in attempts if attempt.readings]
            if not attempts:
                del self.attempts[key]

    def has(self, sample: Sample, version: str | None, generation: int, reason: Reason) -> bool:
        """Whether measuring this sample now would be measuring it twice."""
        attempts = [a for a in self.attempts.get((sample.case, sample.target), []) if a.readings]
        if not attempts or attempts[-1].identity[:2] != (fingerprint(sample, version), generation):
            return False
        last = attempts[-1]
        if last.reason != reason:
            return last.reason == "confirm"
        return sample.repeat in last.readings and last.readings[sample.repeat].settled

    def unconfirmed(self) -> list[Key]:
        """Second measurements that were cut short."""
        return [
            key
            for key, all_ in self.attempts.items()
            if all_[-1].reason == "confirm" and not all_[-1].settled
        ]

    def _is_gone(self, attempt: Attempt) -> bool:
        disks = self.host.hardware.get("disks", [])
        return bool(attempt.disk) and all(disk["serial"] != attempt.disk for disk in disks)

    def _succeeds(self, new: Attempt, old: Attempt) -> bool:
        """Whether a re-test stands for an attempt on another target: with a new partner, or a new disk."""
        if new.sample.case != old.sample.case or new.generation <= old.generation or not new.readings:
            return False
        if not self._is_gone(old):
            return bool(TOOLS[self.tool].paired)
        before = (a for all_ in self.attempts.values() for a in all_ if a.generation <= old.generation)
        return bool(new.disk) and all(attempt.disk != new.disk for attempt in before)

    def current(self) -> dict[Key, list[Attempt]]:
        # By case and new disk: the one old disk that it stands for.
        replaced: dict[Key, str | None] = {}

        def takes_over(new: Attempt, old: Attempt) -> bool:
            succeeds = self._succeeds(new, old)
            return succeeds and replaced.setdefault((new.sample.case, new.disk), old.disk) == old.disk

        found: dict[Key, list[Attempt]] = {}
        for attempts in self.attempts.values():
            for attempt in attempts:
                last, sample = attempts[-1], attempt.sample
                # When a disk goes, its neighbour may take its name. That clears nothing of the first one.
                renamed = last.disk and last.disk != attempt.disk and self._is_gone(attempt)
                if renamed and not takes_over(last, attempt):
                    sample = replace(sample, target=f"{sample.target} (S/N {attempt.disk})")
                kept = attempt if sample is attempt.sample else replace(attempt, sample=sample)
                found.setdefault((sample.case, sample.target), []).append(kept)
        if any(attempts[-1].generation for attempts in found.values()):
            for key, attempts in list(found.items()):
                if heir := next(
                    (other for other in found if takes_over(found[other][-1], attempts[-1])), None
                ):
                    found[heir][:0] = found.pop(key)
        return found

    def servers(self) -> set[str | None]:
        """The serials of those that the current results were measured on."""
        latest = (attempts[-1] for attempts in self.current().values())
        return {reading.server for attempt in latest for reading in attempt.readings.values()}

    def results(self) -> list[Result]:
        results = []
        for attempts in self.current().values():
            results.append(self._result(attempts[-1]))
            results[-1].attempts = [self._result(attempt) for attempt in attempts[:-1]]
        return results

    def _result(self, attempt: Attempt) -> Result:
        sample = attempt.sample
        result = Result(
            self.tool, sample.case, sample.target, attempt.version, sample.variant, reason=attempt.reason
        )
        result.params, result.details, result.generation = (
            sample.params,
            dict(sample.details),
            attempt.generation,
        )
        if attempt.omission:
            result.status, result.problems = attempt.omission.status, [attempt.omission.reason]
            return result
        readings = [attempt.readings[repeat] for repeat in sorted(attempt.readings)]
        valid = [reading.entry.metrics for reading in readings if not reading.entry.problems]
        result.samples = by_metric(valid)
        result.metrics = {name: fmean(values) for name, values in result.samples.items()}
        result.status = "ok" if valid else "invalid"
        worst_first = sorted(readings, key=lambda reading: not reading.entry.fault)
        result.problems = list(dict.fromkeys(p for reading in worst_first for p in reading.entry.problems))[
            :5
        ]
        result.notes = list(
            dict.fromkeys(sample.notes + [note for reading in readings for note in reading.notes])
        )
        result.fault = any(reading.entry.fault for reading in readings)
        result.raw = list(dict.fromkeys(path for reading in readings for path in reading.raw))
        result.tool_version = attempt.version or readings[0].entry.version
        for reading in readings:
            result.details |= {key: value for key, value in reading.details.items() if key != "job"}
        TOOLS[self.tool].summarise(result, readings)
        return result
