"""The table of metrics. Parsers, the judge, the reports and the docs all read it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

# How far behind its peers a healthy part may be.
CPU = MEMORY = 0.05
NETWORK = 0.10
DISK = SYSTEM = 0.15
# The tools whose figures belong to two hosts.
PAIRED = ("netperf", "ping")


@dataclass(frozen=True)
class Metric:
    label: str
    unit: str
    # None for a figure that describes a run and does not rate it.
    better: Literal["higher", "lower"] | None
    # How the figures of streams that ran side by side become one.
    combine: Literal["sum", "mean", "min", "max"]
    # None for a figure that is shown and never held against a host.
    tolerance: float | None = None
    # For a metric whose healthy value is 0: the least difference that matters, in its unit.
    floor: float = 0
    # Shown in summaries.
    headline: bool = False


def rate(label: str, unit: str, tolerance: float | None = None, *, headline: bool = False) -> Metric:
    return Metric(label, unit, "higher", "sum", tolerance, headline=headline)


def delay(
    label: str,
    unit: str,
    combine: Literal["mean", "min", "max"] = "mean",
    tolerance: float | None = None,
    *,
    headline: bool = False,
) -> Metric:
    return Metric(label, unit, "lower", combine, tolerance, headline=headline)


def count(label: str, unit: str) -> Metric:
    return Metric(label, unit, None, "sum")


_LOSS = Metric("Packet loss", "%", "lower", "mean", NETWORK, floor=1, headline=True)
_OVERLAP = Metric("Overlap", "%", None, "min")
_ELAPSED = Metric("Run time", "s", None, "max")

_FIO = {
    name: metric
    for way, judged in {"read": True, "write": True, "trim": False, "mixed": False}.items()
    for name, metric in {
        f"{way}_iops": rate(f"{way.title()} IOPS", "IOPS", DISK if judged else None, headline=judged),
        f"{way}_mib_s": rate(f"{way.title()} bandwidth", "MiB/s"),
        f"{way}_lat_mean_us": delay(f"Mean {way} latency", "us"),
        f"{way}_clat_p99_us": delay(f"99th percentile {way} latency", "us", "max"),
        f"{way}_clat_p50_us": delay(f"Median {way} latency", "us"),
        f"{way}_clat_p95_us": delay(f"95th percentile {way} latency", "us", "max"),
        f"{way}_clat_p999_us": delay(f"99.9th percentile {way} latency", "us", "max"),
        f"{way}_lat_max_us": delay(f"Longest {way} latency", "us", "max"),
        f"{way}_io_mib": count(f"{way.title()} volume", "MiB"),
    }.items()
} | {
    "util_pct": Metric("Utilisation", "%", None, "max"),
    "runtime_s": _ELAPSED,
}

_TIMES: dict[str, tuple[str, Literal["mean", "min", "max"]]] = {
    "avg": ("mean", "mean"),
    "min": ("least", "min"),
    "max": ("longest", "max"),
}

METRICS: dict[str, dict[str, Metric]] = {
    "hpl": {
        "gflops": rate("HPL", "GFLOPS", CPU, headline=True),
        "time_s": delay("Time to solve", "s", "max"),
        "residual": Metric("Scaled residual", "", None, "max"),
    },
    "stream": {
        "copy_mb_s": rate("STREAM Copy", "MB/s"),
        "scale_mb_s": rate("STREAM Scale", "MB/s"),
        "add_mb_s": rate("STREAM Add", "MB/s"),
        "triad_mb_s": rate("STREAM Triad", "MB/s", MEMORY, headline=True),
    }
    | {
        f"{kernel}_{name}_s": Metric(f"{kernel.title()}: {word} time", "s", None, combine)
        for kernel in ("copy", "scale", "add", "triad")
        for name, (word, combine) in _TIMES.items()
    },
    "mbw": {
        "memcpy_mib_s": rate("mbw MEMCPY", "MiB/s", MEMORY, headline=True),
        "dumb_mib_s": rate("mbw DUMB", "MiB/s"),
        "mcblock_mib_s": rate("mbw MCBLOCK", "MiB/s"),
    },
    "osbench": {
        "getppid_us": delay("getppid", "us", tolerance=SYSTEM, headline=True),
        "fork_exit_us": delay("fork + exit", "us", tolerance=SYSTEM),
        "fork_exec_us": delay("fork + exec", "us"),
        "pipe_mb_s": rate("Pipe bandwidth", "MB/s"),
        "getpid_us": delay("getpid", "us"),
        "read_zero_us": delay("Read of /dev/zero", "us"),
        "write_null_us": delay("Write to /dev/null", "us"),
        "swapcontext_us": delay("swapcontext", "us"),
        "context_switch_us": delay("Context switch", "us"),
        "clock_overhead_us": Metric("Clock overhead", "us", None, "mean"),
        "loop_overhead_us": Metric("Loop overhead", "us", None, "mean"),
        **{
            f"pipe_{block}_mb_s": rate(f"Pipe bandwidth, {block} blocks", "MB/s")
            for block in ("4k", "16k", "64k", "256k", "1m", "8m", "32m", "128m")
        },
    },
    "sysbench": {
        "events_s": rate("Event rate", "events/s", CPU, headline=True),
        "lat_mean_ms": delay("Mean latency", "ms"),
        "lat_p95_ms": delay("95th percentile latency", "ms", "max"),
        "memory_mib_s": rate("Memory transfer", "MiB/s", MEMORY, headline=True),
        "transactions_s": rate("Transactions", "transactions/s", SYSTEM, headline=True),
        "queries_s": rate("Queries", "queries/s"),
        "read_mib_s": rate("File read", "MiB/s", DISK),
        "write_mib_s": rate("File write", "MiB/s", DISK),
        "reads_s": rate("File reads", "reads/s"),
        "writes_s": rate("File writes", "writes/s"),
        "fsyncs_s": rate("fsyncs", "fsyncs/s"),
        "errors_s": Metric("Ignored errors", "errors/s", "lower", "sum"),
        "reconnects_s": Metric("Reconnects", "reconnects/s", "lower", "sum"),
        "lat_min_ms": delay("Least latency", "ms", "min"),
        "lat_max_ms": delay("Longest latency", "ms", "max"),
        "lat_p99_ms": delay("99th percentile latency", "ms", "max"),
        "thread_events_avg": Metric("Events per thread", "events", None, "mean"),
        "thread_events_stddev": Metric("Events per thread: deviation", "events", None, "mean"),
        "thread_time_avg_s": Metric("Time per thread", "s", None, "mean"),
        "thread_time_stddev_s": Metric("Time per thread: deviation", "s", None, "mean"),
        "events": count("Events in all", "events"),
        "elapsed_s": _ELAPSED,
    },
    "geekbench": {
        "single_core_score": Metric("Single-core score", "points", "higher", "mean", headline=True),
        "multi_core_score": Metric("Multi-core score", "points", "higher", "mean", headline=True),
        **{
            f"{side}_core_{part.replace(' ', '_')}_score": Metric(
                f"{side.title()}-core {part} score", "points", "higher", "mean"
            )
            for side in ("single", "multi")
            for part in ("crypto", "integer", "floating point")
        },
    },
    "fio": _FIO,
    "nfs_fio": _FIO
    | {"overlap_pct": _OVERLAP, "fairness": Metric("Fairness (Jain's index)", "", "higher", "min")},
    "netperf": {
        "throughput_mbit_s": rate("Throughput", "Mbit/s", NETWORK, headline=True),
        "sent_mbit_s": Metric("Sent", "Mbit/s", None, "sum"),
        "loss_pct": _LOSS,
        "transactions_s": rate("Transactions", "transactions/s", NETWORK, headline=True),
        "retransmissions": Metric("Retransmissions", "segments", "lower", "sum"),
        "lat_mean_us": delay("Mean latency", "us"),
        "lat_p50_us": delay("Median latency", "us"),
        "lat_p90_us": delay("90th percentile latency", "us", "max"),
        "lat_p99_us": delay("99th percentile latency", "us", "max"),
        "lat_min_us": delay("Least latency", "us", "min"),
        "lat_max_us": delay("Longest latency", "us", "max"),
        "lat_stddev_us": delay("Latency deviation", "us"),
        "local_cpu_pct": Metric("Local CPU use", "%", None, "max"),
        "remote_cpu_pct": Metric("Remote CPU use", "%", None, "max"),
        "messages_sent": Metric("Messages sent", "messages", None, "sum"),
        "messages_received": Metric("Messages received", "messages", None, "sum"),
        "elapsed_s": _ELAPSED,
        "line_rate_pct": Metric("Share of line rate", "%", "higher", "sum"),
        "overlap_pct": _OVERLAP,
    },
    "ping": {
        "rtt_min_ms": delay("Least round trip", "ms", "min"),
        "rtt_avg_ms": delay("Mean round trip", "ms", headline=True),
        "rtt_max_ms": delay("Longest round trip", "ms", "max"),
        "rtt_mdev_ms": delay("Round trip deviation", "ms"),
        "loss_pct": _LOSS,
        "packets_sent": count("Packets sent", "packets"),
        "packets_received": count("Packets received", "packets"),
        "duplicates": count("Duplicate replies", "packets"),
        "corrupted": count("Corrupted replies", "packets"),
        "errors": count("ICMP errors", "packets"),
    },
    "burn_in": {"temperature_max_c": Metric("Highest temperature", "°C", "lower", "max")},
    "stress_ng": {
        "bogo_ops_s": rate("stress-ng rate", "bogo ops/s"),
        "bogo_ops": count("stress-ng work", "bogo ops"),
        "elapsed_s": _ELAPSED,
    },
}
# A burn-in's loads are there to provoke faults. Only the rates of HPL and of the surface read are judged.
METRICS["burn_in"] |= {
    name: replace(metric, tolerance={"gflops": CPU, "read_mib_s": DISK}.get(name), headline=False)
    for tool in ("hpl", "stress_ng", "fio")
    for name, metric in METRICS[tool].items()
}
