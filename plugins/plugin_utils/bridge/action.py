"""What all of the collection's actions share."""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import os
import re
import shlex
import signal
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from ansible import constants
from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ...module_utils.calls import ANSWER
from ..engine.runner import HostProblem, Unreachable
from ..engine.session import Session
from ..model import Json, RackbenchError
from ..reporting.text import printable
from ..store import Store
from .settings import Variables

# Beyond the time that a module is asked to wait. A host that is silent for longer counts as lost.
_ANSWER_S = 360
# See module_utils/calls.py.
_RESIDENT = ("host_job", "host_software")
_KEEP_ALIVE = "-o ServerAliveInterval=10 -o ServerAliveCountMax=6"


class Action(ActionBase):
    """An action that stays on the controller."""

    ARGUMENTS: ClassVar[Json] = {}
    _requires_connection = False

    def perform(self, **arguments: Any) -> Json:
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        self.vars = task_vars or {}
        self.name = str(self.vars["inventory_hostname"])
        self.variables = Variables(self.vars, self._templar.template)
        parent = multiprocessing.parent_process()
        self.session = Session(
            Path(constants.DEFAULT_LOCAL_TMP, "rackbench"), (parent and parent.pid) or os.getpid()
        )
        try:
            return {"changed": False} | self.perform(**self.validate_argument_spec(self.ARGUMENTS)[1])
        except RackbenchError as error:
            return {"failed": True, "msg": str(error), "code": getattr(error, "code", "tool_failed")}

    @cached_property
    def settings(self) -> Json:
        return self.variables.common()

    @property
    def dry(self) -> bool:
        return bool(self._task.check_mode)

    def store(self) -> Store:
        return self.session.run(self.settings, self.dry)

    def show(self, text: str) -> None:
        Display().display(printable(text))


class HostAction(Action):
    """An action that talks to its host, and never waits for it without a bound."""

    _requires_connection = True

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        if self._connection.transport == "ssh":
            # ssh takes the first value that it is given, so the user's own win.
            extra = self._connection.get_option("ssh_extra_args") or ""
            self._connection.set_option("ssh_extra_args", f"{extra} {_KEEP_ALIVE}")
        try:
            return super().run(tmp, task_vars)
        finally:
            with contextlib.suppress(Unreachable), self._bounded(30):
                self._remove_tmp_path(self._connection._shell.tmpdir)

    @contextlib.contextmanager
    def _bounded(self, seconds: float) -> Iterator[None]:
        def give_up(*arguments: object) -> None:
            raise Unreachable(f"The host did not answer within {seconds:.0f} s.")

        previous = signal.signal(signal.SIGALRM, give_up)
        signal.alarm(int(seconds))
        try:
            yield
        except AnsibleConnectionFailure as error:
            self._connection._shell.tmpdir = None
            raise Unreachable(" ".join(str(error).split())) from error
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, previous)

    def shell(self, script: str, become: bool = False, seconds: float = 60) -> Json:
        with self._bounded(seconds):
            return dict(self._low_level_execute_command(script, sudoable=become))

    def module(self, name: str, **arguments: Any) -> Json:
        """Our modules use the Python 3 that the probe found. Ansible's own may need the system's Python 2."""
        store = self.session.claimed_run(self.settings)
        if store and store.is_called_off(self.name, self.session.controller):
            raise HostProblem(
                "not_finished", f"cleanup.yml stopped the run. Continue it with rackbench_run_id={store.id}."
            )
        known = self.session.read("hosts", self.name)
        python, program = known.get("python"), known.get("program") if name in _RESIDENT else None
        task_vars = self.vars | {"ansible_python_interpreter": python} if python else self.vars
        given = {key: value for key, value in arguments.items() if value is not None}
        with self._bounded(_ANSWER_S + given.get("wait", 0)):
            result: Json | None = self._ask(program, name, given) if program else None
            if result is None:
                result = dict(self._execute_module(f"rackbench.fleet.{name}", given, task_vars=task_vars))
        if result.get("failed"):
            detail = str(result.get("module_stderr") or result.get("module_stdout") or "").strip()[-500:]
            # A module that is killed, or whose connection drops, leaves no answer of its own.
            lost = "module_stderr" in result and result.get("rc") not in (0, 1, 126, 127)
            raise (Unreachable if lost else RackbenchError)(f"{result.get('msg')} {detail}".strip())
        return result

    def _ask(self, program: str, name: str, arguments: Json) -> Json | None:
        """Through the host's own copy of the module's code. None where only the module can tell."""
        # Without pipelining, sudo may insist on a terminal, and the arguments need standard input.
        if not self._is_pipelining_enabled("new"):
            return None
        command = f"{self._compute_environment_string()} {shlex.quote(program)} {name}"
        done = self._low_level_execute_command(command, sudoable=True, in_data=json.dumps(arguments).encode())
        answer = done["stdout"].partition(ANSWER)[2].partition("\n")[0]
        return dict(json.loads(answer)) if answer and not done["rc"] else None

    def patiently(self, outage: str, name: str, **arguments: Any) -> Json:
        """Sit out a break in SSH. All hosts share one wait, so that a dead rack does not cost one each."""
        while True:
            try:
                return self.module(name, **arguments)
            except Unreachable:
                with self.session.editing("outages", outage) as data:
                    since = data.setdefault("since", time.monotonic())
                if time.monotonic() >= since + self.settings["rackbench_patience"]:
                    raise
                time.sleep(3)

    def claim(self) -> Json:
        named = self.settings["rackbench_run_id"] and not self.session.read("unrecorded")
        store = self.store() if named else self.session.claimed_run(self.settings)
        return {
            "token": self.session.token,
            "run": store and store.id,
            "run_token": store and store.info.get("token"),
            "controller": self.session.controller,
            # Our own playbooks give the host back when they end. A role in a user's playbook cannot.
            "between_jobs": bool(self.session.read("opened")),
        }

    def leased(self, name: str, **arguments: Any) -> Json:
        """Run a module that needs the host's lease. The lease of a controller that has died is taken over."""
        result = self.module(name, claim=self.claim(), **arguments)
        holder = result.get("holder")
        if holder and not holder["busy"] and self.session.sees_ended(holder["controller"]):
            result = self.module(name, claim=self.claim() | {"supersedes": holder["token"]}, **arguments)
            holder = result.get("holder")
        if holder:
            who = f"run {holder['run']}" if holder["run"] else "an install"
            cure = f"continue it with rackbench_run_id={holder['run']}, " if holder["run"] else ""
            raise HostProblem(
                "host_busy",
                f"The host is in use by {who}, started from {holder['controller']['node']}. "
                f"Wait for it, {cure}or end it with cleanup.yml.",
            )
        return result

    def job(self, **arguments: Any) -> Json:
        call = self.leased if arguments["state"] == "started" else self.module
        return dict(call("host_job", work_dir=self.settings["rackbench_work_dir"], **arguments)["job"])

    def uptime(self) -> float:
        output = self.shell("cat /proc/uptime")["stdout"]
        found = re.search(r"^(\d+\.\d+) \d+\.\d+\s*$", output, re.MULTILINE)
        if not found:
            raise RackbenchError(f"/proc/uptime cannot be read: {output[-200:]}")
        return float(found[1])

    def secret(self, name: str) -> str:
        return str(self.variables.plain(name))
