---
argument_specs:
  main:
    short_description: Prepare hosts, install tools and drive their jobs
    description: See docs/variables.md for the variables that all roles share.
    options:
      rackbench_hosts:
        type: str
        default: all
        description: The host pattern of the playbooks' plays.
      rackbench_profile:
        type: str
        default: standard
        choices: [smoke, standard, full]
        description: Which cases run, and for how long.
      rackbench_repeats:
        type: int
        description: Repeats of each case, over the profile's.
      rackbench_results_dir:
        type: path
        default: results
        description: Where runs are stored on the controller, from the directory where you stand.
      rackbench_run_id:
        type: str
        description: The run's name; by default its start time. An existing id, or C(latest), continues that run.
      rackbench_retest:
        type: bool
        default: false
        description: With an existing run id, measure the selected hosts and tools again and keep the earlier attempts.
      rackbench_discard:
        type: bool
        default: false
        description: Let cleanup.yml remove measurements from a host although they are not in the results directory.
      rackbench_rack:
        type: str
        description: The host's rack; by default its one group that matches the rack pattern.
      rackbench_rack_pattern:
        type: str
        default: '^rack[-_]?\d'
        description: A regular expression that tells which groups are racks.
      rackbench_model:
        type: str
        description: The model ordered; by default the product name and CPU that the host reports.
      rackbench_rack_concurrency:
        type: int
        description: The most hosts of one rack under load at once. Network and NFS tests are exempt.
      rackbench_patience:
        type: str
        default: 5m
        description: How long to wait for a host that stops answering, once its job should be done.
      rackbench_work_dir:
        type: str
        default: /var/lib/rackbench
        description: The one directory used on hosts. It must be new or empty, on a disk, and allow programs to run.
      rackbench_sources_dir:
        type: path
        default: ~/.cache/rackbench/sources
        description: The controller's cache of source archives.
      rackbench_sources:
        type: dict
        default: {}
        description: Source name to its C(url), C(sha256) and C(version), over the built-in ones.
      rackbench_debian_mirror:
        type: str
        description: A Debian mirror for the controller to fetch sources from; by default those in apt's configuration.
      rackbench_offline:
        type: bool
        default: false
        description: Attempt no download, and list what is missing. Only a package mirror that you name is used.
      rackbench_package_mirror:
        type: list
        elements: str
        default: []
        description: Repositories to install from in place of the host's own. URLs, or whole C(deb) lines for apt.
      rackbench_package_keys:
        type: list
        elements: str
        default: []
        description: URLs of the GPG keys of a dnf mirror, beside the keys on the host.
      rackbench_package_proxy:
        type: str
        no_log: true
        description: An HTTP proxy for the hosts' package managers.
      rackbench_enable_repositories:
        type: bool
        default: true
        description: Allow EPEL, CRB, SCLo, non-free, universe and multiverse where a package needs them.
