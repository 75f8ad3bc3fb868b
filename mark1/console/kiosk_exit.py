"""The staff's way out of a kiosk. It needs nothing of the machine, so it works however busy that is."""

from collections.abc import Iterable

import pygame
from pygame import Event

HOLD_S = 5
_THEN_WITHIN_S = 3
_CORNER = 1 / 12  # of the window's shorter side


def is_in_first_corner(place: tuple[float, float], size: tuple[int, int]) -> bool:
    """Whether a touch could be the start of the staff's gesture."""
    return max(place) <= _CORNER * min(size)


class KioskExit:
    """Opens to Ctrl+Alt+Q, or to holding the top left corner, letting go, and then touching the top right corner."""

    def __init__(self) -> None:
        self._held: dict[object, float] = {}  # since when, for each pointer
        self._armed_until_s = -1.0

    def opens(self, events: Iterable[Event], size: tuple[int, int], now_s: float) -> bool:
        return any(self._opens(event, size, now_s) for event in events)

    def _opens(self, event: Event, size: tuple[int, int], now_s: float) -> bool:
        if event.type == pygame.KEYDOWN:
            is_q = event.key == pygame.K_q or (event.key > 127 and getattr(event, "scancode", 0) == pygame.KSCAN_Q)
            return bool(is_q and event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_ALT)
        if not (hasattr(event, "finger_id") or hasattr(event, "pos")):
            return False
        pointer = getattr(event, "finger_id", "mouse")
        x, y = event.pos if pointer == "mouse" else (event.x * size[0], event.y * size[1])
        corner = _CORNER * min(size)
        is_down = event.type in (pygame.FINGERDOWN, pygame.MOUSEBUTTONDOWN)
        if is_down and max(size[0] - x, y) <= corner:
            return now_s <= self._armed_until_s
        if not is_in_first_corner((x, y), size):
            self._held.pop(pointer, None)
        elif is_down:
            self._held[pointer] = now_s
        elif event.type in (pygame.FINGERUP, pygame.MOUSEBUTTONUP) and now_s - self._held.pop(pointer, now_s) >= HOLD_S:
            self._armed_until_s = now_s + _THEN_WITHIN_S
        return False
