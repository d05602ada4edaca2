"""A test that uses Ray asks for the `shared_ray` fixture, or starts a head with `helpers.heads`."""

import gc
import os
import secrets
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

# Ray and ONNX Runtime read these on import, which a test module may do before any fixture runs.
os.environ.update(
    RAY_USAGE_STATS_ENABLED="0",
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    RAY_AUTH_TOKEN=secrets.token_hex(32),
    AWS_EC2_METADATA_DISABLED="true",
    ORT_DISABLE_TELEMETRY="1",
    # Workers load the helpers' classes.
    PYTHONPATH=os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])),
)
for name in [name for name in os.environ if name.startswith("FEC_") and name != "FEC_DATA"] + ["RAY_ADDRESS"]:
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_fec_home(tmp_path_factory):
    os.environ["FEC_HOME"] = str(tmp_path_factory.mktemp("fec-home"))


@pytest.fixture(scope="session")
def shared_ray(private_fec_home):
    from fec_ray.distributed.session import ray_session

    with ray_session():
        yield


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("FEC_DATA")):
        pytest.skip("set FEC_DATA to a folder that holds fever/ and pairs/")
    return Path(folder)


@pytest.fixture(scope="session")
def stored():
    """An index, a run and a model's manifest in format 1. Never remake them: every release opens them."""
    return Path(__file__).parent / "stored/version-1"


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent / "files/formats/inputs"


@pytest.fixture(scope="session")
def pipeline():
    from fec_ray import Pipeline

    return Pipeline()


@pytest.fixture
def clock(monkeypatch):
    """Deadlines read its `now`, which only the test moves."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr("fec_ray.core.deadline.time", clock)
    return clock


@pytest.fixture
def chat(monkeypatch):
    from helpers.chat import KEY, chat_server

    monkeypatch.setenv("FEC_LLM_KEY", KEY)
    with chat_server() as server:
        yield server


@pytest.fixture(autouse=True)
def usual_collector():
    """A worker that runs in a test's process freezes its objects, which later tests must be able to free."""
    thresholds = gc.get_threshold()
    yield
    gc.unfreeze()
    gc.set_threshold(*thresholds)
