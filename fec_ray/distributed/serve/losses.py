"""Serve replaces a dead replica silently and for ever, even one that the memory can never hold."""

import logging

from fec_ray.core.errors import FecError
from fec_ray.distributed.ray_internals import lost_actors

logger = logging.getLogger(__name__)

_MOST_LOSSES_AT_THE_START = 3
_ADVICE = "Free some memory, or give fewer --workers or --second-verifier none"


class LostReplicas:
    def __init__(self, class_name: str) -> None:
        self._class_name = class_name
        self._told: set[str] = set()

    def tell(self) -> None:
        for actor, for_memory in lost_actors(self._class_name).items():
            if actor not in self._told:
                self._told.add(actor)
                cause = f"ran out of memory. {_ADVICE}" if for_memory else "crashed or was killed"
                logger.warning("A replica %s", cause)

    def check_the_start(self) -> None:
        """Once it serves it never gives up, as then one client's requests could stop it."""
        self.tell()
        if len(self._told) >= _MOST_LOSSES_AT_THE_START:
            raise FecError(
                f"the service did not start: {len(self._told)} replicas died, most likely for lack of "
                f"memory. {_ADVICE}"
            )
