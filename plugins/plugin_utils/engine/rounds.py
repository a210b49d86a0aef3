"""Drive a tool across the fleet in rounds: start everywhere, then collect.

Between rounds one fork calls `Conductor.next_round`, which leaves an order for each host. In the round, each
host's fork carries out its order (see runner.py).
"""

from __future__ import annotations

import hashlib
import itertools
import json
import secrets
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from .. import units
from ..judging import known_serial
from ..model import Fleet, Host, Json, Plan, Step
from ..store import DamagedError, Job, JobRecord, Store
from . import enrolment, schedule
from .phases import MEASURE, Planning, describe, phases, reason_for
from .results import readable_jobs
from .session import Session
from .tools import TOOLS

ACTIVE = ("planned", "running", "armed")
# An armed job waits this long, beyond the others' set-up, for its start signal.
_ARMED_S = 1800
_OVERDUE_S = 30
LEFTOVER = "earlier job"


@dataclass
class Progress:
    """Where one host's job is. Times are on the controller's monotonic clock."""

    job: str
    store: str
    rack: str | None = None
    state: str = "planned"
    synchronised: bool = False
    released: bool = False
    # It is left from an earlier command, with other variables.
    outdated: bool = False
    expected_end: float = 0
    deadline: float = 0
    lost_since: float | None = None
    # The host's uptime minus our clock.
    clock_offset: float = 0
    current: str = ""

    def stored_job(self) -> Job:
        return Job(Path(self.job), Path(self.store))


def settings_hash(settings: Json, generation: int) -> str:
    """Stands for the variables that shape a measurement: the tool's own, the profile and the repeats."""
    own = {name: value for name, value in settings.items() if not name.startswith(("rackbench_", "run_"))}
    shaping = [own, settings["rackbench_profile"], settings["rackbench_repeats"], generation]
    return hashlib.sha256(json.dumps(shaping, sort_keys=True).encode()).hexdigest()[:12]


class Board:
    """The state of one task, such as running hpl or building netperf, that all forks can see."""

    def __init__(self, session: Session, task: str) -> None:
        self.session, self.task = session, task

    def progress(self, name: str) -> Progress | None:
        data = self.session.read("progress", self.task, name)
        return Progress(**data) if data else None

    def save(self, name: str, progress: Progress | None) -> None:
        self.session.write(asdict(progress) if progress else {}, "progress", self.task, name)

    @property
    def round(self) -> Json:
        return self.session.read("round", self.task)

    def _heading(self) -> str:
        """With its place among the command's tools, since the time left is that of this tool alone."""
        tools, tool = self.session.read("opened").get("tools", []), self.task.removesuffix(" build")
        numbered = len(tools) > 1 and tool in tools
        return f"[{tools.index(tool) + 1}/{len(tools)}] {self.task}" if numbered else self.task

    def line(self, names: list[str]) -> str:
        jobs = [progress for name in names if (progress := self.progress(name))]
        active = [job for job in jobs if job.state in ACTIVE]
        failed = sum(job.state == "failed" for job in jobs)
        parts = [f"{self._heading()}: {len(names) - len(active) - failed} of {len(names)} hosts done"]
        if failed:
            parts.append(f"{failed} given up")
        if current := Counter(job.current for job in active if job.current).most_common(1):
            parts.append(f"now {current[0][0]}")
        if lost := sum(job.lost_since is not None for job in active):
            parts.append(f"{lost} not answering")
        waves = -(-len(active) // max(1, sum(job.state != "planned" for job in active)))
        left = max((job.expected_end for job in active), default=0) - time.monotonic()
        if left >= 1:
            parts.append(
                f"about {units.duration_text(left + (waves - 1) * self.round.get('estimate', 0))} left"
            )
        elif left < -_OVERDUE_S and any(job.state == "running" for job in active):
            parts.append(f"{units.duration_text(-left)} over the estimate")
        return ", ".join(parts)


class Conductor:
    def __init__(self, session: Session, store: Store, tool: str, part: str, hosts: list[Host]) -> None:
        self.session, self.store, self.tool, self.part = session, store, tool, part
        self.board = Board(session, task_name(tool, part))
        self.hosts = hosts
        self.state = self.board.round
        self._measures = part in ("main", "after")

    def next_round(self, absent: Callable[[], list[Host]]) -> bool:
        """Returns False when the tool is done."""
        if not self.state:
            self._begin()
        while not self._active():
            if not self._plan_next_phase(absent):
                self._finish()
                return False
        self._give_orders()
        self.session.write(self.state, "round", self.board.task)
        return True

    def _active(self) -> dict[str, Progress]:
        found = {host.name: self.board.progress(host.name) for host in self.hosts}
        return {name: progress for name, progress in found.items() if progress and progress.state in ACTIVE}

    def _present(self) -> list[Host]:
        return [
            h
            for h in self.hosts
            if not (progress := self.board.progress(h.name)) or progress.state != "failed"
        ]

    def _begin(self) -> None:
        """Jobs that an earlier command left behind are collected before anything new is planned."""
        self.state = {
            "phase": 0,
            "turn": 0,
            "rounds": 0,
            "start_pass_s": 0,
            "hosts": [host.name for host in self.hosts],
            "armed_timeout": _ARMED_S,
        }
        for host in self.hosts:
            self.board.save(host.name, None)
            if self.board.task == LEFTOVER:
                self._adopt(host, Job(Path(host.software["job"]), self.store.path), host.software["outdated"])
            elif self._measures:
                enrolment.join(self.session, self.store, host, self.tool)
                self._adopt_uncollected(host)

    def _adopt_uncollected(self, host: Host) -> None:
        current = settings_hash(host.settings, host.generation)
        for job in self.store.jobs(host.name, self.tool):
            try:
                outdated = job.record.settings_hash != current
            except DamagedError:
                job.set_aside()
                continue
            if not job.end:
                self._adopt(host, job, outdated)

    def _adopt(self, host: Host, job: Job, outdated: bool) -> None:
        plan, now = job.record.plan, time.monotonic()
        progress = Progress(str(job.path), str(self.store.path), host.rack, "running")
        progress.released, progress.outdated = True, outdated
        progress.expected_end = now + schedule.time_left(job)
        progress.deadline = now + schedule.limit([*plan.stages, plan.always]) + _ARMED_S
        self.board.save(host.name, progress)

    def _plan_next_phase(self, absent: Callable[[], list[Host]]) -> bool:
        hosts, index = self._present(), self.state["phase"]
        # Jobs that start together share the end of their names.
        self.state["batch"] = secrets.token_hex(3)
        if self.part == "build":
            self.state["phase"] += 1
            for host in hosts if index == 0 else []:
                self._add_job(host, "build", Plan([[Step(**step)] for step in host.software["build"]]))
            return bool(index == 0)
        if not self._measures or not hosts or index >= len(phases(self.tool, self.part)):
            return False
        name, planner, turns = phases(self.tool, self.part)[index]
        for host in hosts:
            host.generation = self.store.host(host.name).tools[self.tool]["generation"]
        fleet = Fleet(hosts, self._memo(), absent() + [host for host in self.hosts if host not in hosts])
        plans = planner(Planning(self.store, self.tool, fleet))
        if fleet.memo:
            self.store.save_document(self.tool, fleet.memo)
        for host in itertools.filterfalse(TOOLS[self.tool].spares, hosts):
            plan = plans.get(host.name, Plan())
            replans = name == MEASURE and any(readable_jobs(self.store, host.name, self.tool))
            if plan.steps or plan.omissions or (replans and any(result.problems for result in host.results)):
                self._add_job(host, name, plan)
        self.state["turn"] += 1
        if self.state["turn"] == turns or not any(plan.steps for plan in plans.values()):
            self.state |= {"phase": index + 1, "turn": 0}
        set_up = max(
            (schedule.limit(schedule.split(p)[0]) for p in plans.values() if p.synchronised), default=0
        )
        estimate = max((schedule.estimate(plan.stages) for plan in plans.values()), default=0)
        self.state |= {"armed_timeout": _ARMED_S + set_up, "estimate": estimate, "start_pass_s": 0}
        return True

    def _memo(self) -> Json:
        """A run with a baseline starts from its sizes, or the two could not be compared."""
        try:
            return self.store.document(self.tool) or self.session.read("baseline").get(self.tool, {})
        except DamagedError:
            return {}

    def _add_job(self, host: Host, phase: str, plan: Plan) -> None:
        describe(host, plan)
        digest = hashlib.sha256(f"{host.name}{plan}".encode()).hexdigest()[:8]
        record = JobRecord(
            id=f"{self.tool}-{digest}-{self.state['batch']}",
            phase=phase,
            plan=plan,
            reason="confirm" if phase == "confirm" else reason_for(host),
            generation=host.generation,
            settings_hash=settings_hash(host.settings, host.generation),
            replans=phase == MEASURE,
            tool_version=host.software.get("version"),
            planned=datetime.now().astimezone().isoformat(timespec="seconds"),
            server=known_serial(host.hardware),
        )
        job = self.store.add_job(host.name, self.tool, record)
        if plan.steps:
            self.board.save(
                host.name,
                Progress(str(job.path), str(self.store.path), host.rack, synchronised=plan.synchronised),
            )
        else:
            job.close()

    def _admitted(self, active: dict[str, Progress]) -> list[str]:
        """The planned jobs that may start without putting too many hosts of a rack under load."""
        most = {host.name: host.settings["rackbench_rack_concurrency"] for host in self.hosts}
        load = Counter(job.rack for job in active.values() if job.state != "planned")
        admitted = []
        for name, job in sorted(active.items(), key=lambda item: item[1].lost_since is not None):
            unlimited = not most[name] or job.synchronised or self.tool == "survey"
            if job.state == "planned" and (unlimited or load[job.rack] < most[name]):
                load[job.rack] += 1
                admitted.append(name)
        return admitted

    def _give_orders(self) -> None:
        active, now = self._active(), time.monotonic()
        if "start" in self.state.get("orders", {}).values():
            self.state["start_pass_s"] = max(self.state["start_pass_s"], now - self.state["began"])
        starting = self._admitted(active)
        running = [name for name, job in active.items() if job.state == "running"]
        waited_for = [active[name] for name in running if not active[name].released] or list(active.values())
        fresh = [name for name in starting if active[name].lost_since is None]
        orders = dict.fromkeys(starting, "start") | ({} if fresh else dict.fromkeys(running, "poll"))
        if not orders or all(job.state == "armed" or job.released for job in active.values()):
            orders |= {name: "release" for name, job in active.items() if job.state == "armed"}
            # Telling every host takes no longer than starting every host did.
            self.state["start_at"] = now + 1.5 * self.state["start_pass_s"] + 2
        self.state |= {"orders": orders, "began": now, "until": now + _round_length(waited_for, now)}
        self.state["silent"] = all(active[name].lost_since is not None for name in orders)
        self.state["rounds"] += 1

    def _finish(self) -> None:
        for host in self._present() if self._measures else []:
            with self.store.editing(host.name) as record:
                record.tools[self.tool]["finished"] = True
        self.session.write({}, "round", self.board.task)


def _round_length(jobs: list[Progress], now: float) -> float:
    """Until the jobs should be done, then ever longer, as each round costs a task on every host."""
    answering = [job for job in jobs if job.lost_since is None and job.state == "running"]
    if not answering:
        return max(2, now - max((job.lost_since or now for job in jobs), default=now))
    left = sorted(job.expected_end for job in answering)[len(answering) // 2] - now
    if left < 0:
        return max(20, -2 * left)
    return min(1.1 * left + 10, max(3600, left / 24))


def task_name(tool: str, part: str) -> str:
    return tool if part == "main" else f"{tool} {part}"
