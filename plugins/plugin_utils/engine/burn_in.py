"""Read a burn-in's logs: each load with its own parser, and the watch's readings."""

from __future__ import annotations

import contextlib
import json
import re
import signal
from functools import lru_cache

from ..model import Entry, Json, Outcome, Result, Sample, Step
from ..planning.burn_in import WATCH
from .reading import JobReader, Reading

_PARSERS = {"hpl": "hpl", "memory": "stress_ng", "soak": "fio", "surface": "fio"}
# rackbench-watch's exit status at the temperature limit.
_TOO_HOT = 3
_SHORTAGES = ("was killed by the kernel", "failed with the disk", "could not be started")
_CRASHES = (signal.SIGILL, signal.SIGBUS, signal.SIGFPE, signal.SIGSEGV)
_WORKER_CRASH = re.compile(
    rf"(?:terminated on signal:|got signal=) ?(?:{'|'.join(str(s.value) for s in _CRASHES)})\b"
)
# A shorter read of a disk's surface says little of its speed.
_TELLING_S = 60


def _read_watch(reader: JobReader, step: Step) -> Reading | None:
    outcome = reader.outcome(step.id)
    if not step.sample or not outcome or not (outcome.outputs or outcome.problem):
        return None
    if not outcome.outputs:
        unread = Entry(problems=["The log of the watch is damaged or missing. Re-test the host."])
        return Reading(step.sample, unread, details={"readings": [], "overheated": False}, settled=True)
    [output] = outcome.outputs
    readings = []
    for line in output.text.splitlines():
        # A restart of the host may have cut the last line short.
        with contextlib.suppress(ValueError):
            readings.append(json.loads(line))
    temperatures = [each["temperature_c"] for each in readings if each["temperature_c"] is not None]
    entry = Entry(metrics={"temperature_max_c": max(temperatures)} if temperatures else {})
    if output.exit not in (None, 0, _TOO_HOT):
        entry.problems.append(f"The watch on the temperature ended with status {output.exit}.")
    notes = [] if temperatures else ["No temperature sensor was found, so the limit could not be kept."]
    details = {"readings": readings, "overheated": output.exit == _TOO_HOT}
    return Reading(step.sample, entry, [output.path], notes, details, ran=True, settled=True)


@lru_cache(maxsize=1)
def _has_a_good_round(reader: JobReader) -> bool:
    rounds = (step for step in reader.steps.values() if step.sample and step.sample.params["load"] == "hpl")
    return any(o and o.outputs and not o.failed for o in (reader.outcome(step.id) for step in rounds))


def _broke_down(sample: Sample, outcome: Outcome) -> bool:
    """It hung or died. A refusal, a shortage or a kill by a person says nothing of the hardware."""
    if outcome.problem:
        overran = (
            outcome.problem.startswith("passed its time limit") and "own_time_limit" not in sample.details
        )
        return overran or "cannot be killed" in outcome.problem
    return any(-(o.exit or 0) in _CRASHES or _WORKER_CRASH.search(o.text) for o in outcome.outputs)


def read(reader: JobReader, steps: list[Step], hardware: Json) -> Reading | None:
    """A crash is evidence, which running the load again would hide."""
    load = next(step.sample.params["load"] for step in steps if step.sample)
    if load == WATCH:
        return _read_watch(reader, steps[0])
    reading = reader.read(_PARSERS[load], steps, hardware)
    if not reading or reading.settled or not reading.ran or not (outcome := reader.outcome(steps[0].id)):
        return reading
    if load != "hpl":
        reading.settled = reading.details["crashed"] = _broke_down(reading.sample, outcome)
    elif (outcome.problem or "").startswith(_SHORTAGES):
        reading.ran = False
    else:
        # Where no round works, the set-up is wrong, and continuing runs them again.
        reading.settled = "proven" in reading.sample.details or _has_a_good_round(reader)
    return reading


def _round(reading: Reading) -> Json:
    entry = reading.entry
    return {
        "round": reading.sample.repeat,
        "gflops": entry.metrics.get("gflops"),
        "residual": entry.metrics.get("residual"),
        "status": "failed" if entry.fault else "crashed" if entry.problems else "passed",
    }


def _growth(readings: list[Json], counter: str) -> int:
    counts = [each[counter] for each in readings if each.get(counter) is not None]
    return int(max(counts) - counts[0]) if counts else 0


def _join_watches(watches: list[Reading]) -> Json:
    """One series over all jobs. The error counters start again at each boot, so growth is counted in each."""
    series: list[Json] = []
    for watch in watches:
        offset = series[-1]["at_s"] if series else 0
        series += [each | {"at_s": each["at_s"] + offset} for each in watch.details["readings"]]
    corrected = sum(_growth(watch.details["readings"], "corrected") for watch in watches)
    return {
        "readings": series,
        "new_memory_errors": sum(_growth(watch.details["readings"], "memory_errors") for watch in watches),
        "new_corrected": corrected if all("corrected" in each for each in series) else None,
        "overheated": any(watch.details["overheated"] for watch in watches),
        "watches": watches[-1].sample.repeat,
    }


def _join_rounds(readings: list[Reading]) -> Json:
    ran = [reading for reading in readings if reading.ran]
    return {
        "rounds": [_round(reading) for reading in ran],
        "seconds": round(sum(each.window[1] - each.window[0] for each in ran if each.settled), 1),
        "last_of_s": ran[-1].sample.details.get("last_of_s") if ran else None,
        "judge": ["gflops"],
    }


def summarise(result: Result, readings: list[Reading]) -> None:
    load = result.params["load"]
    # Flash reads faster where it was never written, so only platters are held against each other.
    is_rated = load == "surface" and result.details["disk"]["kind"] == "hdd"
    result.details["judge"] = (
        ["read_mib_s"] if is_rated and result.metrics.get("runtime_s", 0) >= _TELLING_S else []
    )
    if load == WATCH:
        result.details |= _join_watches(readings)
        result.metrics = {name: max(values) for name, values in result.samples.items()}
    elif load == "hpl":
        result.details |= _join_rounds(readings)
