"""The routes on a plain web server, with real models in this process. test_on_ray.py runs it all."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
import uvicorn
from helpers.heads import free_port, wait_until

from fec_ray.distributed.serve.access import Access
from fec_ray.distributed.serve.api import create_api
from fec_ray.distributed.serve.arguments import ServeArguments
from fec_ray.distributed.serve.backlog import Backlog
from fec_ray.distributed.serve.models import ModelSet


class OneReplica:
    """It answers only while `open` is set, so that a test can fill the queue."""

    def __init__(self, models):
        self.running, self.open, self.asked = 1, threading.Event(), []
        self.open.set()
        self._models, self._thread = models, ThreadPoolExecutor(1)

    async def ask(self, task, claim):
        self.asked.append(claim)
        while not self.open.is_set():
            await asyncio.sleep(0.01)
        running = self._thread.submit(lambda: self._models().run([(task, claim)]))
        return (await asyncio.wrap_future(running))[0]


@pytest.fixture(scope="session")
def load_models():
    return cache(lambda: ModelSet(ServeArguments(corrector="fill")))


@pytest.fixture
def replica(load_models):
    return OneReplica(load_models)


@pytest.fixture
def start_api(replica):
    @contextmanager
    def running(token, queue):
        api = create_api(Backlog(replica, queue, window=2), Access.for_address("127.0.0.1", token))
        port = free_port()
        server = uvicorn.Server(uvicorn.Config(api, host="127.0.0.1", port=port, log_config=None))
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield f"http://127.0.0.1:{port}"
        finally:
            replica.open.set()
            server.should_exit = True
            thread.join()

    with ExitStack() as stack:
        yield lambda token=None, queue=64: stack.enter_context(running(token, queue))


@pytest.fixture
def url(start_api):
    return start_api()
