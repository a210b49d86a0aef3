"""Serial numbers: against each other, and against the packing list."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from ..model import Finding, HostReport, Run
from .acceptance import Acceptance
from .packing_list import Item, PackingList
from .parts import logs, system
from .serials import canonical, is_placeholder, serials_of
from .validity import gap_finding
from .wording import count, some

# A run of one rack out of ten gets one line for the other nine, not a line a server.
_MOST_LISTED = 10


def check(run: Run, acceptance: Acceptance) -> None:
    listing = acceptance.packing_list
    holders: dict[str, list[str]] = defaultdict(list)
    for name, host in run.hosts.items():
        # A virtual machine's serial is whatever its image or hypervisor made up.
        if listing or not system(host.hardware).get("virtual"):
            if host.serial and not is_placeholder(host.serial):
                holders[canonical(host.serial)].append(name)
            host.findings += _own_serial(host, listing)
        if not canonical(host.serial):
            why = "the server reports none" if host.hardware else "it was not read"
            host.not_checked.append(f"The serial number: {why}.")
    for names in holders.values():
        for name in names if len(names) > 1 else []:
            host, sharers = run.hosts[name], ", ".join(names[:4]) + (", ..." if len(names) > 4 else "")
            message = f"Its serial {host.serial} is on {count(len(names), 'host')}: {sharers}."
            host.findings.append(_finding(host, "fail", "serial_duplicate", message, "unique"))
    if listing:
        _against_list(run, listing, {canonical(model) for model in acceptance.models})


def _finding(
    host: HostReport, severity: Literal["fail", "warn"], code: str, message: str, expected: Any
) -> Finding:
    evidence = logs(host.hardware, "dmidecode")
    return Finding(
        severity, code, message, value=host.serial, expected=expected, part="Chassis", evidence=evidence
    )


def _own_serial(host: HostReport, listing: PackingList | None) -> Iterator[Finding]:
    listed = listing.find(host) if listing else None
    if host.serial and canonical(host.serial) and is_placeholder(host.serial):
        message = f'Its serial is the placeholder "{host.serial}". The vendor has to program the real one.'
        yield _finding(
            host, "fail" if listing and not listed else "warn", "serial_placeholder", message, "a serial"
        )
    elif listing and not listed and serials_of(host):
        message = f"Its serial {host.serial} is not on the packing list {listing.file}."
        yield _finding(host, "fail", "serial_unexpected", message, "on the packing list")
    elif listing and not listed and (host.hardware or not any(f.incomplete for f in host.findings)):
        yield gap_finding(
            "order_unchecked", f"It reports no serial, so it cannot be found on {listing.file}."
        )


def _check_model(host: HostReport, item: Item, file: str, listed: set[str], ordered: set[str]) -> None:
    """A list may name models by part numbers that nothing else knows. Then there is nothing to compare."""
    ours, theirs = canonical(host.model), canonical(item.model)
    product = canonical(system(host.hardware).get("product"))
    if not theirs or theirs == ours:
        return
    if ours in listed or {ours, theirs} <= ordered or (product in listed and product not in theirs):
        message = f"It is a {host.model}; line {item.line} of {file} says {item.model}."
        finding = _finding(host, "fail", "model_differs", message, item.model)
        finding.value = host.model
        host.findings.append(finding)
    elif theirs != product:
        host.not_checked.append(
            f"The model on {file}: it says {item.model}, and nowhere {host.model}. "
            "If they are one model, use the list's name in rackbench_model."
        )


def _against_list(run: Run, listing: PackingList, ordered: set[str]) -> None:
    models = {canonical(item.model) for items in listing.items.values() for item in items if item.model}
    seen, strays = set(), {}
    for name, host in run.hosts.items():
        item = listing.find(host)
        if item is None:
            strays[canonical(host.serial).lstrip("0")] = name
            continue
        seen.add(canonical(item.serial))
        _check_model(host, item, listing.file, models, ordered)
    missing = [
        items[0] for key, items in listing.items.items() if key not in seen and not is_placeholder(key)
    ]
    run.findings += _missing(missing, listing.file, strays, partial=bool(run.run.get("partial")))
    run.findings += _flaws(listing)


def _missing(items: list[Item], file: str, strays: dict[str, str], *, partial: bool) -> Iterator[Finding]:
    excuse = " It may be on a host that this run left out or did not reach." if partial else ""
    if partial and len(items) > _MOST_LISTED:
        serials = [item.serial for item in items]
        message = (
            f"{len(items)} serials of {file} are on no host of this run: {some(serials)}. "
            "They may be on hosts that it left out or did not reach."
        )
        yield Finding("warn", "serial_missing", message, expected=", ".join(serials), part="Server")
        return
    for item in items:
        message = f"Serial {item.serial} (line {item.line} of {file}) is on no server.{excuse}"
        finding = Finding("warn" if partial else "fail", "serial_missing", message, target=item.serial)
        finding.part, finding.value, finding.expected = item.model or "Server", "not found", item.serial
        if stray := strays.get(canonical(item.serial).lstrip("0")):
            finding.context.append(
                f"The serial of {stray} differs only in leading zeros, which spreadsheets drop."
            )
        yield finding


def _flaws(listing: PackingList) -> Iterator[Finding]:
    for items in listing.items.values():
        serial, lines = items[0].serial, f"line {some(item.line for item in items)} of {listing.file}"
        if is_placeholder(serial):
            message = f'The serial "{serial}" on {lines} is a placeholder, so no server can be matched to it.'
            yield Finding(
                "fail", "serial_placeholder", message, target=serial, value=serial, part="Packing list"
            )
        elif len(items) > 1:
            message = f"Serial {serial} is listed {len(items)} times, on {lines}. A server may be missing."
            yield Finding(
                "fail", "serial_duplicate", message, target=serial, value=serial, part="Packing list"
            )
    if listing.blank:
        rows = some(f"line {item.line} ({item.model})" for item in listing.blank)
        yield Finding("warn", "packing_list_row", f"{listing.file} names a model and no serial on {rows}.")
