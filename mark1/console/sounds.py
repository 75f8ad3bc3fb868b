"""The click of the relays and the whirr of the motors. Both are made up: no recording of the machine is known to us."""

from contextlib import suppress

import numpy as np
import pygame

from mark1.console.model.snapshot import READ, ConsoleSnapshot

_RATE = 22_050


def click() -> np.ndarray:
    time = np.arange(_RATE // 25) / _RATE
    return np.exp(-time * 160) * (
        0.3 * np.random.default_rng(0).uniform(-1, 1, len(time)) + 0.3 * np.sin(11_000 * time)
    )


def whirr() -> np.ndarray:
    time = np.arange(_RATE // 3) / _RATE
    turns = 2 * np.pi * (110 * time + 60 * time**2)
    return 0.12 * np.sin(np.pi * time / time[-1]) * sum(np.sin(partial * turns) / partial for partial in range(1, 6))


class Sounds:
    """With no sound card it stays silent."""

    def __init__(self) -> None:
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        self._was_reading = False
        with suppress(pygame.error, NotImplementedError):
            pygame.mixer.init(_RATE, -16, 1, allowedchanges=0)
            for make in click, whirr:
                self._sounds[make.__name__] = pygame.mixer.Sound(buffer=(32767 * make()).astype(np.int16).tobytes())

    def follow(self, snapshot: ConsoleSnapshot) -> None:
        is_reading = snapshot.phase == READ
        if is_reading and not self._was_reading:
            self._play("click")
        self._was_reading = is_reading
        if any(bank.motion.any() for bank in snapshot.banks):
            self._play("whirr")

    def _play(self, name: str) -> None:
        if name in self._sounds and not self._sounds[name].get_num_channels():
            self._sounds[name].play()
