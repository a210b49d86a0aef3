"""Every finding code, so that a waiver with a mistyped one is refused. docs/findings.md explains them."""

# Something was not measured. No waiver can stand in for a measurement.
INCOMPLETE = frozenset(
    {
        "blame_unclear",
        "host_busy",
        "invalid_result",
        "limit_unmatched",
        "link_untested",
        "model_unknown",
        "no_result",
        "not_finished",
        "not_run",
        "nothing_measured",
        "order_unchecked",
        "other_server",
        "port_blocked",
        "python_too_old",
        "retest_unlike",
        "store_damaged",
        "tool_failed",
        "unknown_tag",
        "unreachable",
    }
)

WAIVABLE = frozenset(
    {
        # Measurements
        "above_limit",
        "baseline_unmatched",
        "below_baseline",
        "below_limit",
        "below_peak",
        "below_peers",
        "differs_from_peers",
        "hardware_error",
        "no_like_peers",
        "noisy_repeats",
        "slow_once",
        "split_group",
        "wide_spread",
        "cleanup_failed",
        "unexpected_reboot",
        # The burn-in
        "downward_drift",
        "load_crashed",
        "overheated",
        "round_crashed",
        # The network
        "packet_loss",
        "slow_link",
        "slow_path",
        # The order
        "bios_differs",
        "cpu_differs",
        "disk_hours",
        "disks_differ",
        "memory_differs",
        "model_differs",
        "nic_link_slow",
        "nics_differ",
        # Serial numbers
        "packing_list_row",
        "serial_duplicate",
        "serial_missing",
        "serial_placeholder",
        "serial_unexpected",
        # Health
        "bmc_event",
        "disk_errors",
        "disk_failing",
        "disk_link",
        "disk_worn",
        "memory_errors",
        "memory_mixed",
        "memory_unusable",
        "nic_errors",
        "part_vanished",
        "pcie_degraded",
        "pcie_errors",
        "sensor_alarm",
        "thermal_throttling",
    }
)

CODES = INCOMPLETE | WAIVABLE | {"waiver_unused"}
