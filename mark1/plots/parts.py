"""Single parts of a machine: a device's response to pulses, and a probe's record."""

import numpy as np

from mark1.errors import InputError, quoted
from mark1.hardware.devices.device import Device
from mark1.hardware.engine.probes import Probe
from mark1.plots.drawing import Axes, Curve, draw_curves, given_or_new, scale

_CELLS = 100  # of a device, that are measured
_MAX_MEMBERS = 8  # of a probed part, that are drawn
_MAX_POINTS = 2_000  # along each of their lines
_PART_TITLES = {
    "light": "Light (0 to 255)",
    "cells": "Photocell level (share of full light)",
    "signals": "Signal at the relay (0 to 255)",
    "s_units": "S-unit (1 is on)",
    "a_units": "A-unit (1 is firing)",
    "values": "Value (V)",
    "shafts": "Shaft position (V)",
    "slack": "Play taken up in the gears (V)",
    "nets": "Sum less threshold (V)",
    "lamps": "Lamp (1, 0, or -1 for undecided)",
    "orders": "Motor order (1 is up)",
    "siemens": "Conductance (S)",
    "pulses_written": "Pulses written",
}


def device(device: Device, *, seed: int = 1, label: str = "", ax: Axes | None = None) -> Axes:
    """The mean response of 100 devices of one kind, pulsed from the bottom to the top and back."""
    if not isinstance(device, Device):
        raise InputError(f"give a mark1.Device, not {quoted(device)}")
    steps = np.append(0, device.full_swing())
    readings = device.respond(steps.astype(int).tolist(), _CELLS, seed)
    is_cell = device.unit == "siemens"
    if is_cell:
        readings = 1e6 * readings
    ax = given_or_new(ax)
    low, high = np.percentile(readings, (5, 95), axis=1)
    curve = Curve(label, np.cumsum(np.abs(steps)), readings.mean(axis=1), low, high)
    draw_curves(ax, [curve], band=f"Mean of {_CELLS} devices. The band holds the middle 90% of them.")
    scale(ax.xaxis, "Pulses: up, and then down")
    scale(ax.yaxis, "Conductance (µS)" if is_cell else "Value (V)")
    return ax


def probe(probe: Probe, part: str | None = None, *, ax: Axes | None = None) -> Axes:
    """One recorded part against the machine's time. Of many members, the eight that vary most are drawn."""
    if not isinstance(probe, Probe):
        raise InputError(f"give a mark1.Probe, not {quoted(probe)}")
    part = part or probe.parts[0]
    if part not in probe.parts:
        raise InputError(f"this probe records {', '.join(probe.parts)}, and not {quoted(part)}", key="part")
    times = probe["time_s"]
    if not len(times):
        raise InputError("this probe has recorded nothing yet")
    rows = np.linspace(0, len(times) - 1, min(len(times), _MAX_POINTS)).astype(int)
    record = probe[part][rows].reshape(len(rows), -1).astype(float)
    members = np.sort(np.argsort(-record.std(axis=0), kind="stable")[:_MAX_MEMBERS])
    names = probe.columns_of(part)
    ax = given_or_new(ax)
    draw_curves(ax, [Curve(names[member], times[rows], record[:, member]) for member in members])
    if len(members) < len(names):
        ax.set_title(f"The {len(members)} of {len(names):,} that vary most", loc="left", fontsize="small")
    scale(ax.xaxis, "Machine time (s)")
    scale(ax.yaxis, _PART_TITLES.get(part, part))
    return ax
