"""What the controller asks of a host again and again: as a module, or through a copy in the work directory.

Ansible packs, sends and compiles a module for each call, which takes several times as long as the call itself
and disturbs the benchmark that a poll asks about.
"""

import base64
import hashlib
import inspect
import json
import os
import sys
from typing import Callable

from . import disks, installed, jobs
from .files import HostError, Json
from .workspace import Workspace

ANSWER = "rackbench-answer "


def job(params: Json) -> Json:
    workspace = Workspace(params["work_dir"])
    directory, state = workspace.job(params["id"]), params["state"]
    if state == "started":
        with workspace.opened():
            holder = workspace.lease(params["claim"])
            if holder:
                return {"holder": holder}
            secrets = json.loads(base64.b64decode(params.get("secrets") or "e30="))
            owner = {"run": params["claim"]["run"], "alone": not params["claim"]["between_jobs"]}
            jobs.start(directory, dict(params["spec"], **owner), secrets)
    elif state == "released" and directory.read("job"):
        directory.write("release", {"start": params["start"]})
    elif state == "stopped" and directory.read("job") and directory.is_alive():
        directory.ask_to_stop("was stopped by the controller")
    reached = jobs.wait(directory, params.get("wait", 0))
    return {"changed": state == "started", "job": jobs.report(directory, reached, params["known"])}


def software(params: Json) -> Json:
    commands, probes, devices = params["commands"], params["probes"], params.get("devices")
    built = [prefix for prefix in params["builds"] if os.path.exists(prefix + "/built")]
    found = {
        "system": installed.examine(commands, probes, []),
        "builds": {prefix: installed.examine(commands, probes, [prefix + "/bin"]) for prefix in built},
        "missing_packages": installed.missing_packages(params["packages"]),
        "repositories": {**installed.apt_repositories(), **installed.dnf_repositories()},
        "devices": disks.examine_devices(devices) if devices else {},
        "directories": {path: disks.examine_directory(path) for path in params.get("directories", [])},
    }
    return {"software": found}


def in_work_dir(call: Callable[[Json], Json], params: Json) -> Json:
    """The call's result, or its failure in words that the user can act on."""
    try:
        return call(params)
    except HostError as error:
        return {"failed": True, "msg": str(error)}
    except OSError as error:
        message = f"Cannot use {params['work_dir']}: {error.strerror}. Check rackbench_work_dir."
        return {"failed": True, "msg": message}


def settle_in(workspace: Workspace) -> str:
    """Returns the path of the program that answers calls. Each release has a directory of its own."""
    modules = (*jobs.CODE, jobs, installed, sys.modules[__name__])
    code = sys.executable + "".join(map(inspect.getsource, modules))
    directory = os.path.join(workspace.path, "code", hashlib.sha256(code.encode()).hexdigest()[:12])
    program = os.path.join(directory, "rackbench-calls")
    if not os.access(program, os.X_OK):
        jobs.copy_code(directory, modules, ["calls"])
    return program


def main() -> None:
    name, params = sys.argv[1], json.load(sys.stdin)
    result = in_work_dir(job, params) if name == "host_job" else software(params)
    sys.stdout.write(f"\n{ANSWER}{json.dumps(result)}\n")
