"""One host's part in a round: start, release or poll its job, and store what comes back."""

from __future__ import annotations

import base64
import json
import time
import zlib
from collections.abc import Callable
from typing import Protocol

from .. import units
from ..model import Json, Outcome, Output, Plan, RackbenchError, Step
from ..store import Job
from . import schedule
from .rounds import ACTIVE, Board, Progress

# One call to the host waits no longer, so that finished steps are stored and a dead link is noticed.
_SLICE_S = 60
_FOR_THE_CONTROLLER = ("estimate", "sample", "supporting", "tidies_up", "advice")


class HostProblem(RackbenchError):
    """A problem with a code of its own in the findings."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Unreachable(HostProblem):
    def __init__(self, message: str) -> None:
        super().__init__("unreachable", message)


class Link(Protocol):
    """The way to a host."""

    def job(self, **arguments: object) -> Json: ...

    def uptime(self) -> float: ...

    def secret(self, name: str) -> str: ...


def _spec(plan: Plan, armed_timeout: float) -> Json:
    def for_host(step: Step) -> Json:
        values = {name: value for name, value in vars(step).items() if name not in _FOR_THE_CONTROLLER}
        return values | {"measures": bool(step.sample)}

    return {
        "stages": [[for_host(step) for step in stage] for stage in plan.stages],
        "always": [for_host(step) for step in plan.always],
        "private_mounts": plan.private_mounts,
        "armed_timeout": armed_timeout,
    }


def _store(job: Job, answer: Json) -> None:
    steps = {step.id: step for step in job.record.plan.steps}
    clock_error = job.clock_error
    for name, done in answer["steps"].items():
        commands = list(zip(steps[name].commands, done["commands"], strict=False))
        outputs = [Output(argv, "", c["exit"], c["started"], c["ended"]) for argv, c in commands]
        logs = [zlib.decompress(base64.b64decode(command["log"])) for command in done["commands"]]
        job.save(steps[name], Outcome(outputs, done["problem"], clock_error, done.get("cause")), logs)
    if answer["state"] == "ended" and not answer["more"]:
        job.close(answer["end"]["problem"], answer["end"].get("rebooted", False))


def call(link: Link, job: Job, state: str, **arguments: object) -> Json:
    """Act on a job, and store all that it has finished."""
    while True:
        answer = link.job(id=job.record.id, state=state, known=job.stored_steps(), **arguments)
        _store(job, answer)
        if not answer["more"]:
            return answer
        state, arguments = "polled", {}


def current_case(job: Job, answer: Json) -> str:
    steps = [
        step for step in job.record.plan.steps if step.id in answer.get("current", []) and not step.vital
    ]
    return next(
        (f"{s.sample.case} (repeat {s.sample.repeat})" for s in steps if s.sample),
        steps[0].id.partition(".")[0] if steps else "",
    )


class Runner:
    def __init__(
        self, board: Board, name: str, link: Link, patience: float, show: Callable[[], None]
    ) -> None:
        self.board, self.name, self.link, self.patience, self.show = board, name, link, patience, show
        self.round = board.round

    def take_turn(self) -> bool:
        """Returns whether a job was started. Raises RackbenchError when the host drops out."""
        order, progress = self.round["orders"].get(self.name), self.board.progress(self.name)
        if not order or not progress:
            return False
        try:
            # While no host answers, no other needs the fork, and a new round would only do the same.
            while not self._reach(order, progress) and order == "poll" and self.round["silent"]:
                if time.monotonic() >= self.round["until"]:
                    break
                self.show()
        except RackbenchError:
            progress.state = "failed"
            raise
        finally:
            self.board.save(self.name, progress)
        return bool(order == "start")

    def _reach(self, order: str, progress: Progress) -> bool:
        try:
            {"start": self._start, "release": self._release, "poll": self._poll}[order](progress)
        except Unreachable as error:
            self._bear(progress, error)
            return False
        progress.lost_since = None
        return True

    def _bear(self, progress: Progress, error: Unreachable) -> None:
        """The job goes on without us, so a host is given up only some time after it should be done."""
        now = time.monotonic()
        progress.lost_since = progress.lost_since or now
        give_up = max(progress.lost_since, progress.expected_end) + self.patience
        if now >= give_up or progress.state == "armed":
            progress.state = "failed"
            silent = units.duration_text(now - progress.lost_since)
            raise Unreachable(f"Gave up on the host after {silent} without an answer. {error}") from error
        time.sleep(max(0, min(self.round["until"], give_up, now + _SLICE_S) - now))

    def _note(self, progress: Progress, answer: Json) -> None:
        progress.state = answer["state"] if answer["state"] in ACTIVE else "ended"
        if answer["state"] == "unknown" and not progress.stored_job().end:
            progress.stored_job().close("is not on the host: it was never started, or was cleaned up")
        progress.current = current_case(progress.stored_job(), answer)

    def _expect(self, progress: Progress, begins: float, stages: list[list[Step]], plan: Plan) -> None:
        progress.expected_end = begins + schedule.estimate(stages)
        progress.deadline = (
            begins + schedule.limit([*stages, *([step] for step in plan.always)]) + self.patience
        )

    def _start(self, progress: Progress) -> None:
        job = progress.stored_job()
        plan = job.record.plan
        if plan.synchronised:
            self._read_clock(progress, job)
        values = {name: self.link.secret(name) for step in plan.steps for name in step.secrets}
        packed = base64.b64encode(json.dumps(values).encode()).decode() if values else None
        set_up = schedule.split(plan)[0]
        wait = 0 if set_up else 5
        spec = _spec(plan, self.round["armed_timeout"])
        self._note(progress, call(self.link, job, "started", spec=spec, secrets=packed, wait=wait))
        self._expect(progress, time.monotonic(), set_up, plan)

    def _read_clock(self, progress: Progress, job: Job) -> None:
        """Hosts' wall clocks may be hours apart, so each is told the start in its own uptime."""
        readings: list[tuple[float, float]] = []
        while len(readings) < 2 or (len(readings) < 5 and min(readings)[0] > 0.1):
            before, uptime, after = time.monotonic(), self.link.uptime(), time.monotonic()
            readings.append((after - before, uptime - (before + after) / 2))
        round_trip, progress.clock_offset = min(readings)
        # /proc/uptime counts in hundredths.
        job.save_clock_error(round_trip / 2 + 0.01)

    def _release(self, progress: Progress) -> None:
        job, start = progress.stored_job(), self.round["start_at"]
        self._note(progress, call(self.link, job, "released", start=start + progress.clock_offset))
        progress.released = True
        self._expect(progress, start, schedule.split(job.record.plan)[1], job.record.plan)

    def _poll(self, progress: Progress) -> None:
        job = progress.stored_job()
        while True:
            wait = max(0, min(_SLICE_S, self.round["until"] - time.monotonic()))
            overdue = time.monotonic() > progress.deadline
            answer = call(self.link, job, "stopped" if progress.outdated or overdue else "polled", wait=wait)
            self._note(progress, answer)
            progress.lost_since = None
            if progress.state == "armed" and progress.released:
                # Its partners' start is long past.
                progress.state, progress.outdated = "running", True
                continue
            if progress.state == "running" and overdue:
                raise RackbenchError(f"The job {job.record.id} ran past all its limits, and does not stop.")
            if progress.state != "running" or time.monotonic() >= self.round["until"]:
                return
            self.board.save(self.name, progress)
            self.show()
