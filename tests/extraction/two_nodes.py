"""For test_ray.py: extracts on a new two-node cluster, and kills one of its actors midway."""

import json
import os
import signal
import sys
from pathlib import Path

from ray._private import state
from ray.cluster_utils import Cluster

from spacy_factseg.extraction import Job, Summary, cluster, extract_files

summary, report = Summary(), {}


def kill_an_actor(result):
    actors = [
        actor
        for actor in ([] if report else state.actors().values())
        if "_Actor" in actor["ActorClassName"] and actor["State"] == "ALIVE"
    ]
    if len(actors) == 2:
        report["nodes_with_actors"] = len({actor["Address"]["NodeID"] for actor in actors})
        report["killed_after"] = summary.done
        os.kill(actors[0]["Pid"], signal.SIGKILL)


if __name__ == "__main__":
    cluster._BLOCK_BYTES = 500_000  # so that a small corpus is many tasks
    nodes = Cluster()
    try:
        for _ in range(2):
            nodes.add_node(num_cpus=1, include_dashboard=False)
        job = Job(sys.argv[1:], Path("out.jsonl"), ray=nodes.address)
        extract_files(job, summary, kill_an_actor)
    finally:
        nodes.shutdown()
    print(json.dumps(report | {"summary": str(summary)}))
