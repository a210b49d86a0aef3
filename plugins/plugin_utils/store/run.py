"""A run's directory."""

from __future__ import annotations

import contextlib
import dataclasses
import fnmatch
import itertools
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from ..model import FORMAT, Json, RackbenchError
from .files import DamagedError, file_name, read_intact, read_json, write_json, write_pieces
from .job import Job, JobRecord, known_fields

_LATEST = "latest"


@dataclass
class HostRecord:
    """host.json: what was asked of a host, and what went wrong outside any step."""

    name: str
    rack: str | None = None
    model: str | None = None
    # By tool: `generation`, and whether it has `finished`.
    tools: dict[str, Json] = field(default_factory=dict)
    # By tool, or by `host` or `tags`: a `code` and a `message`.
    problems: dict[str, Json] = field(default_factory=dict)
    # The facts as last read, and as they were before the last re-test.
    hardware: Json = field(default_factory=dict)
    hardware_before: Json = field(default_factory=dict)


def check_run_id(run_id: str) -> None:
    if not re.fullmatch(r"\w[\w.:+@ -]{0,99}", run_id):
        raise RackbenchError(
            f"rackbench_run_id {run_id!r} must be up to 100 letters, digits, dots and dashes."
        )


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def claim(cls, results_dir: Path, run_id: str | None) -> Store:
        """A new run, or the one that has this id."""
        now = datetime.now().astimezone()
        if run_id == _LATEST or (run_id and (results_dir / run_id / "hosts").is_dir()):
            store = cls.open(results_dir, run_id)
        else:
            store = cls(_new_directory(results_dir, run_id, now))
        if not read_intact(store.path / "run.json"):
            started = now.isoformat(timespec="seconds")
            write_json(
                store.path / "run.json", {"format": FORMAT, "started": started, "token": secrets.token_hex(6)}
            )
        store._mark_latest()
        return store

    @classmethod
    def open(cls, results_dir: Path, run_id: str | None) -> Store:
        """A stored run, by its id or its path."""
        path = (results_dir / (run_id or _LATEST)).resolve()
        if not (path / "hosts").is_dir():
            runs = sorted(
                cls.ids(results_dir), key=lambda name: cls(results_dir / name).info.get("started", "")
            )
            cure = f"Name one by its id. The last are: {', '.join(runs[-5:])}."
            raise RackbenchError(
                f"There is no run {run_id or _LATEST!r} in {results_dir}. "
                + (cure if runs else "Check rackbench_results_dir.")
            )
        store = cls(path)
        if store.info.get("format", FORMAT) > FORMAT:
            raise RackbenchError(
                f"{path} was stored by a newer release of rackbench.fleet. Upgrade to read it."
            )
        return store

    @staticmethod
    def ids(results_dir: Path, pattern: str = "*") -> list[str]:
        runs = (path.parent for path in results_dir.glob("*/hosts"))
        return sorted(fnmatch.filter((run.name for run in runs if not run.is_symlink()), pattern))

    def _mark_latest(self) -> None:
        link, draft = self.path.with_name(_LATEST), self.path.with_name(f".{_LATEST}.{secrets.token_hex(4)}")
        if link.is_symlink() or not link.exists():
            draft.symlink_to(self.path.name)
            draft.replace(link)

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def info(self) -> Json:
        return read_intact(self.path / "run.json") or {}

    def update(self, **changes: object) -> None:
        write_json(self.path / "run.json", self.info | changes)

    def document(self, name: str) -> Json:
        """`acceptance`, or what a tool's planner decided."""
        return read_json(self.path / "inputs" / f"{name}.json") or {}

    def save_document(self, name: str, data: Json) -> None:
        write_json(self.path / "inputs" / f"{name}.json", data)

    def save_reports(self, texts: Mapping[str, Iterable[str]]) -> None:
        for name, pieces in texts.items():
            write_pieces(self.path / name, (piece.encode(errors="replace") for piece in pieces))

    def host_names(self) -> list[str]:
        return sorted(unquote(path.name) for path in (self.path / "hosts").glob("[!.]*") if path.is_dir())

    def note_hosts(self, *more: str) -> None:
        """So that a host's directory that is lost, as in a partial copy, is missed."""
        self.update(hosts=sorted({*self.info.get("hosts", []), *self.host_names(), *more}))

    def host_path(self, name: str) -> Path:
        return self.path / "hosts" / file_name(name)

    def host(self, name: str) -> HostRecord:
        path = self.host_path(name) / "host.json"
        with contextlib.suppress(DamagedError, TypeError):
            data = read_json(path)
            if data or not path.parent.exists():
                return HostRecord(**known_fields(HostRecord, data or {"name": name}))
        problem = {
            "code": "store_damaged",
            "message": f"{path} is damaged. Continue the run to make it again.",
        }
        tools = {
            tool.name: {"generation": 0, "finished": False} for tool in path.parent.iterdir() if tool.is_dir()
        }
        return HostRecord(name, tools=tools, problems={"host": problem})

    @contextlib.contextmanager
    def editing(self, name: str) -> Iterator[HostRecord]:
        record = self.host(name)
        yield record
        write_json(self.host_path(name) / "host.json", dataclasses.asdict(record))

    def call_off(self, name: str, controller: Json) -> None:
        """Tell that process to leave the host alone. One that continues the run later is not bound by it."""
        if self.host_path(name).is_dir():
            write_json(self.host_path(name) / "called_off.json", controller)

    def is_called_off(self, name: str, controller: Json) -> bool:
        return read_intact(self.host_path(name) / "called_off.json") == controller

    def jobs(self, host: str, tool: str) -> list[Job]:
        """Oldest first."""
        paths = [path for path in (self.host_path(host) / tool).glob("*") if path.name.isdigit()]
        return [Job(path, self.path) for path in sorted(paths, key=lambda path: int(path.name))]

    def add_job(self, host: str, tool: str, record: JobRecord) -> Job:
        directory = self.host_path(host) / tool
        taken = [int(path.name.partition(".")[0]) for path in directory.glob("[0-9]*")]
        job = Job(directory / f"{max(taken, default=0) + 1:02}", self.path)
        job.create(record)
        return job


def _new_directory(results_dir: Path, run_id: str | None, now: datetime) -> Path:
    """`hosts` marks a directory as a run, and making it claims the id."""
    stamp = now.strftime("%Y%m%d-%H%M%S")
    names = iter([run_id]) if run_id else (f"{stamp}-{n}" if n > 1 else stamp for n in itertools.count(1))
    for path in (results_dir / name for name in names):
        if not path.is_dir() or not any(path.iterdir()):
            try:
                (path / "hosts").mkdir(parents=True)
            except FileExistsError:
                continue
            except OSError as error:
                raise RackbenchError(
                    f"Cannot make {path}: {error.strerror}. Set rackbench_results_dir."
                ) from error
            return path
    raise RackbenchError(
        f"{results_dir / str(run_id)} exists and is not a run. Choose another rackbench_run_id."
    )
