"""The baseline of the burst: FastStream alone, handing small persistent messages from quorum queue to quorum queue."""

import asyncio
import time

from faststream.rabbit import Channel, QueueType, RabbitBroker, RabbitQueue

_PREFETCH = 4
_PATIENCE_SECONDS = 1800


async def seconds(url, hops, count):
    broker, finished, arrived = RabbitBroker(url, logger=None, apply_types=False), asyncio.Event(), set()

    def hop(number):
        async def pass_on(message):
            if number + 1 < hops:
                await broker.publish(message, f"chain.{number + 1}", persist=True)
                return
            arrived.add(message["id"])
            if len(arrived) == count:
                finished.set()

        queue = RabbitQueue(f"chain.{number}", queue_type=QueueType.QUORUM, durable=True)
        broker.subscriber(queue, channel=Channel(prefetch_count=_PREFETCH))(pass_on)

    for number in range(hops):
        hop(number)
    async with broker:
        await broker.start()
        started = time.perf_counter()
        for number in range(count):
            await broker.publish({"id": number, "owner": "0" * 32, "message": "0" * 32}, "chain.0", persist=True)
        await asyncio.wait_for(finished.wait(), _PATIENCE_SECONDS)
        return time.perf_counter() - started
