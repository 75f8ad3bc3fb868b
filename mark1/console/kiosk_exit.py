"""The staff's way out of a kiosk. It needs nothing of the machine, so it works however busy that is."""

from collections.abc import Iterable

import pygame
from pygame import Event

HOLD_S = 5
_CORNER = 1 / 12  # of the window's shorter side, at the top left


class KioskExit:
    """Opens to Ctrl+Alt+Q, or to a finger or the mouse held in the corner."""

    def __init__(self) -> None:
        self._held: dict[object, float] = {}  # since when, for each pointer

    def opens(self, events: Iterable[Event], size: tuple[int, int], now_s: float) -> bool:
        for event in events:
            if event.type == pygame.KEYDOWN:
                if event.key == pygame.K_q and event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_ALT:
                    return True
            elif hasattr(event, "finger_id") or hasattr(event, "pos"):
                pointer = getattr(event, "finger_id", "mouse")
                x, y = event.pos if pointer == "mouse" else (event.x * size[0], event.y * size[1])
                if max(x, y) > _CORNER * min(size) or event.type in (pygame.FINGERUP, pygame.MOUSEBUTTONUP):
                    self._held.pop(pointer, None)
                elif event.type in (pygame.FINGERDOWN, pygame.MOUSEBUTTONDOWN):
                    self._held[pointer] = now_s
        return any(now_s - since >= HOLD_S for since in self._held.values())
