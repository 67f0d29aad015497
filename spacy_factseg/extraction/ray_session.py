"""Connect to a Ray cluster, or start a private one that talks to nothing but this machine."""

import logging
import os
import re
import secrets
import site
import socket
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..errors import FactsegError

LOCAL = "local"
_HOME_VARIABLES = ("HOME", "USERPROFILE")
_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Else, under `uv run`, Ray uploads the working folder, decisions and all, to every node.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}


def private_environment(home: Path) -> dict[str, str]:
    """The variables that keep a new cluster on loopback, with `home` as its home folder."""
    # With usage reporting off, a head node still asks the clouds' metadata addresses where it
    # runs, unless it finds this file in its home folder.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    return {
        **dict.fromkeys(_HOME_VARIABLES, str(home)),
        "PYTHONUSERBASE": site.getuserbase(),
        **_ALWAYS,
        "RAY_USAGE_STATS_REPORT_URL": "",  # else a head node may report that reporting is off
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, 0 means loopback only
        "RAY_AUTH_MODE": "token",  # else any user of the machine could run code through it
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """Gives the `ray` module, connected."""
    with ExitStack() as stack:
        variables = dict(_ALWAYS)
        options: dict[str, Any] = {}
        if address == LOCAL:
            home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            variables = private_environment(Path(home))
            # Workers get the real home back, for the caches that pipelines keep there.
            real_home = {name: os.environ.get(name, str(Path.home())) for name in _HOME_VARIABLES}
            options = {"include_dashboard": False, "runtime_env": {"env_vars": real_home}}
        # Ray Data's own actors make Ray's core print a false alarm about restarts at each run.
        variables["RAY_BACKEND_LOG_LEVEL"] = os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")
        stack.enter_context(_environment(variables))  # Ray reads some of them on import
        try:
            import ray
            import ray.data
        except ImportError as error:
            raise FactsegError('--ray needs Ray: pip install "spacy-factseg[ray]"') from error
        stack.callback(ray.shutdown)
        try:
            if place := re.fullmatch(r"([\w.-]+):(\d{1,5})", address):  # Ray retries for minutes
                socket.create_connection((place[1], int(place[2])), timeout=10).close()
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            raise FactsegError(f"Cannot use Ray at {address}: {error}") from error
        yield ray


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
