"""Times one peer: serve.py PEER cpu|cuda "NAME N STEPS"...

It compiles its jobs by running a batch of each. Then it answers every line of its input with a line of
JSON: a job with its result after that batch and the seconds of a step, and an empty line with nothing.
"""

import importlib
import json
import os
import re
import sys
import time

from shared import Simulation


def main(peer: str, device: str, *jobs: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints is no answer
    os.environ.update(JAX_PLATFORMS=device, XLA_PYTHON_CLIENT_PREALLOCATE="false", PEER_DEVICE=device)
    os.environ.update(TORCHINDUCTOR_COMPILE_THREADS="1")  # other processes have the other cores
    module = importlib.import_module("with_" + peer)
    ready: dict[str, tuple[Simulation, float]] = {}
    failures: dict[str, dict[str, object]] = {}
    for job in jobs:
        name, n, steps = job.split()
        start = getattr(module, re.sub("(?<=.)(?=[A-Z])", "_", name).lower(), None)
        try:
            if start:
                simulation = start(int(n), int(steps))
                simulation.batch()
                ready[job] = simulation, float(simulation.result())
        except Exception as error:
            failures[job] = {"Error": repr(error)[:400]}
    for line in sys.stdin:
        job = line.strip()
        answer = failures.get(job, {})
        if job in ready:
            simulation, result = ready.pop(job)
            answer = {"Result": result, "Seconds": min(seconds(simulation) for _ in range(3)) / int(job.split()[2])}
        print(json.dumps(answer), file=answers, flush=True)


def seconds(simulation: Simulation) -> float:
    start = time.perf_counter()
    simulation.batch()
    return time.perf_counter() - start


main(*sys.argv[1:])
