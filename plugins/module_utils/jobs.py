"""Start a job on this host, and report on it."""

import base64
import contextlib
import inspect
import json
import os
import subprocess
import sys
import time
import zlib
from types import ModuleType
from typing import Dict, Iterable, List, Optional

from . import (
    block,
    disks,
    files,
    guard,
    keeper,
    ports,
    processes,
    signatures,
    supervisor,
    usage,
    watch,
    workspace,
)
from .files import HostError, Json, read_text, remove_tree, write_json
from .processes import boot_id, uptime
from .workspace import JobDirectory

# Ansible removes a module's code when it returns, so each job gets a copy.
CODE = (
    block,
    disks,
    files,
    guard,
    keeper,
    ports,
    processes,
    signatures,
    supervisor,
    usage,
    watch,
    workspace,
)
CLEANED_UP = "was stopped by cleanup.yml"
_PROGRAMS = ("supervisor", "guard", "ports", "watch")
_LAUNCHER = """#!{python} -sE
from rackbench_host.{program} import main
main()
"""
_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_INHERITED = ("OPENBLAS_", "LD_LIBRARY_PATH")
_RECOVERY_S = 10
_LOG_LIMIT = 16 * 1024**2
_BATCH_LIMIT = 8 * 1024**2


def start(job: JobDirectory, spec: Json, secrets: Dict[str, str]) -> bool:
    """Returns False for a job that exists already: starting it again attaches to it."""
    if job.read("job"):
        return False
    remove_tree(job.path)
    os.makedirs(job.path, mode=0o700)
    os.makedirs(job.file("steps"))
    with open(job.file("reserve"), "wb") as reserve:
        reserve.write(os.urandom(256 * 1024))
    copy_code(job.file("bin"), CODE, _PROGRAMS)
    job.write("job", dict(spec, boot=boot_id()))
    _launch(job, "run", secrets)
    return True


def copy_code(directory: str, modules: Iterable[ModuleType], programs: Iterable[str]) -> None:
    """Each program's launcher is written after all the code that it needs."""
    os.makedirs(os.path.join(directory, "rackbench_host"), mode=0o700, exist_ok=True)
    for module in modules:
        name = module.__name__.rpartition(".")[2]
        _write(os.path.join(directory, "rackbench_host", name + ".py"), inspect.getsource(module))
    for program in programs:
        launcher = _LAUNCHER.format(python=sys.executable, program=program)
        _write(os.path.join(directory, "rackbench-" + program), launcher)


def _write(path: str, text: str) -> None:
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        # The code must be whole after a power cut, to clean up.
        os.fsync(file.fileno())
    os.chmod(path, 0o700)


def _launch(job: JobDirectory, mode: str, secrets: Dict[str, str]) -> None:
    environment = {
        "PATH": os.pathsep.join([job.file("bin"), os.environ.get("PATH", "/bin"), _SYSTEM_PATH]),
        "HOME": job.workspace.scratch,
        "TMPDIR": job.workspace.scratch,
        "LC_ALL": "C",
    }
    environment.update(item for item in os.environ.items() if item[0].startswith(_INHERITED))
    command = [*_own_scope(), job.file("bin", "rackbench-supervisor"), job.path, mode]
    with open(job.file("runner.log"), "ab") as log:
        launched = subprocess.run(
            command, input=json.dumps(secrets).encode(), stdout=log, stderr=log, env=environment, check=False
        )
    if launched.returncode:
        raise HostError(f"The runner did not start: {read_text(job.file('runner.log'))}")


def _own_scope() -> List[str]:
    """logind may kill all that an SSH session started, setsid or not, but cannot reach another scope."""
    scope = ["systemd-run", "--scope", "--quiet"]
    if os.geteuid() or not os.path.isdir("/run/systemd/system"):
        return []
    # Newer releases stop a whole scope when the kernel kills one tool in it. Older ones refuse the setting.
    for words in ([*scope, "--property=OOMPolicy=continue"], scope):
        if subprocess.call([*words, "true"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0:
            return words
    return []


def recover(job: JobDirectory) -> None:
    """Clean up, once, after a job that died with its host or its supervisor."""
    if job.read("job") and not job.is_alive() and not job.read("end"):
        if job.read("recovered") is None:
            job.write("recovered", {})
            _launch(job, "recover", {})
        else:
            job.write(
                "end", {"problem": f"was cut off: the runner failed: {read_text(job.file('runner.log'))}"}
            )


def state_of(job: JobDirectory) -> str:
    if not job.read("job"):
        return "unknown"
    recover(job)
    if job.read("end"):
        return "ended"
    waiting = job.read("armed") is not None and not job.read("release") and not job.read("stop")
    return "armed" if waiting else "running"


def wait(job: JobDirectory, seconds: float) -> str:
    recover(job)
    # A job that is only being cleaned up after is not worth reporting as running.
    deadline = uptime() + max(seconds, 0 if job.read("recovered") is None else _RECOVERY_S)
    while state_of(job) == "running" and uptime() < deadline:
        time.sleep(0.1 if seconds < 15 else 0.5)
    return state_of(job)


def _end(job: JobDirectory) -> Optional[Json]:
    """An orderly restart first sends a signal, so the job ends in the boot that it began in."""
    end = job.read("end")
    if end and end["problem"] == supervisor.SIGNALLED and (job.read("job") or {})["boot"] != boot_id():
        return {"problem": "was cut off by a restart of the host", "rebooted": True}
    return end


def report(job: JobDirectory, state: str, known: List[str]) -> Json:
    """The job's state, and a batch of the finished steps that the controller lacks."""
    answer: Json = {"state": state, "steps": {}, "more": False}
    if state == "unknown":
        return answer
    progress = job.read("progress") or {"steps": [], "since": uptime()}
    answer.update(current=progress["steps"], current_s=uptime() - progress["since"], end=_end(job))
    finished = {name[: -len(".json")] for name in os.listdir(job.file("steps")) if name.endswith(".json")}
    size = 0
    for step in sorted(finished.difference(known)):
        if size > _BATCH_LIMIT:
            answer["more"] = True
            break
        outcome = job.read("steps/" + step) or {
            "problem": "left a damaged record on the host",
            "commands": [],
        }
        for index, command in enumerate(outcome["commands"]):
            command["log"] = _pack(job.log(step, index))
            size += len(command["log"])
        answer["steps"][step] = outcome
    if state == "ended" and not answer["more"]:
        # Without the note, the output is only kept for longer.
        with contextlib.suppress(OSError):
            write_json(job.file("sent.json"), {})
    return answer


def may_hold_only_copy(job: JobDirectory) -> bool:
    """Of a job that this controller has not stored: whether it has a measurement, or a sign of a fault.

    Our playbooks remove the jobs that they have stored. A role alone cannot, so its answer counts.
    """
    spec = job.read("job") or {"stages": []}
    if spec.get("alone") and job.read("sent") is not None:
        return False
    for step in (step for stage in spec["stages"] for step in stage if step["measures"]):
        outcome = job.read("steps/" + step["id"])
        if not outcome or not outcome["commands"] or outcome["problem"] == CLEANED_UP:
            continue
        if not step["service"] or any(command["exit"] for command in outcome["commands"]):
            return True
    return False


def _pack(path: str) -> str:
    """A log's bytes, safe for JSON. A runaway log keeps its two ends."""
    with open(path, "a+b") as log:
        size = log.tell()
        log.seek(0)
        text = log.read(_LOG_LIMIT if size <= _LOG_LIMIT else _LOG_LIMIT // 2)
        if size > _LOG_LIMIT:
            log.seek(size - _LOG_LIMIT // 2)
            text += f"\nrackbench: {size - _LOG_LIMIT} bytes left out\n".encode() + log.read(_LOG_LIMIT // 2)
    return base64.b64encode(zlib.compress(text)).decode()
