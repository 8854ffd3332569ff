"""What /metrics serves. Labels come from fixed sets, never from what was sent."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, generate_latest, multiprocess

SECONDS_BUCKETS = (0.002, 0.01, 0.05, 0.25, 1, 5, 30)


def metrics_text() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    all_workers = CollectorRegistry()
    multiprocess.MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
    return generate_latest(all_workers)
