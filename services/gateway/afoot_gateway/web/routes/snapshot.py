"""The one route that gives a picture: a sketch of an empty room, to draw zones on."""

import asyncio
import base64
import logging
import secrets

from fastapi import APIRouter, HTTPException, Response

from afoot_gateway.replies import FiguresReply
from afoot_gateway.service import GatewayService
from afoot_gateway.web.common import COMMAND_WAIT_S, Gateway, Visitor, known_camera, problems
from afoot_proto.commands import Snapshot, SnapshotRequest
from afoot_proto.status import FRESH_S

log = logging.getLogger(__name__)

EMPTY_AFTER_S = 1.0  # the room must still be empty this long after the picture

router = APIRouter()


class RefusedError(Exception):
    pass


@router.post(
    "/api/setup/snapshot",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}} | problems(404, 409),
)
async def snapshot(gateway: Gateway, visitor: Visitor, camera: str) -> Response:
    """Refused unless the room is known to be empty. Each request is logged, and the picture is stored nowhere."""
    known_camera(gateway, camera)
    refusal, by = None, visitor or "the API"
    try:
        picture = await _take(gateway, camera)
    except RefusedError as error:
        refusal = str(error)
    log.info("%s asked for a snapshot of %s: %s", by, camera, f"refused, as {refusal}" if refusal else "given")
    await asyncio.to_thread(gateway.history.log_snapshot, gateway.clock(), camera, by, refusal)
    if refusal:
        raise HTTPException(409, f"No snapshot: {refusal}")
    return Response(base64.b64decode(picture.jpeg_base64), media_type="image/jpeg")


async def _take(gateway: GatewayService, camera: str) -> Snapshot:
    def check() -> float:
        """The time until which the room is known to be empty."""
        with gateway.core() as core:
            postures, doubt = core.postures(camera), core.may_hold_someone(camera)
        if not postures:
            raise RefusedError("Afoot cannot see whether anyone is there")
        if doubt:
            raise RefusedError(doubt)
        return postures.t_s

    with gateway.listeners.listening(FiguresReply) as news:
        check()
        reply = await gateway.request(SnapshotRequest(secrets.token_hex(8), camera), COMMAND_WAIT_S)
        if not isinstance(reply, Snapshot):
            raise RefusedError(reply.problem if reply else "the capture service does not answer")
        try:
            async with asyncio.timeout(FRESH_S):
                while check() < reply.t_s + EMPTY_AFTER_S:
                    await news.get()
        except TimeoutError:
            raise RefusedError("Afoot cannot see whether anyone is there") from None
    return reply
