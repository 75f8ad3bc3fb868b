"""The kinds of weight. Each is a `DeviceArray`, which the Mark I and the networks use alike."""
