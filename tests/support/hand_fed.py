"""A stream that is fed block by block, as the reader thread would, but in step with the test."""

from acquisition.live.ring import RingBuffer
from acquisition.live.stream import BUFFER_S, Stream
from acquisition.sources.simulator import SimulatedMotor, Simulation
from analysis.verdicts.diagnosis import diagnose

LENGTH_S = 6


class HandFed(Stream):
    running = True

    def __init__(self):
        super().__init__(SimulatedMotor(Simulation(seed=8, speed=1e9)))
        self.ring = RingBuffer(self.source.open(), BUFFER_S)

    def feed(self, seconds, **state):
        self.source.state = self.source.state.model_copy(update=state)
        for _ in range(round(10 * seconds)):
            self.ring.write(self.source.read())


def watch(monitor, workspace, seconds):
    """Whether an alarm came in that time."""
    for _ in range(round(10 * seconds)):
        monitor.stream.feed(0.1)
        if signal := monitor.due():
            monitor.add(diagnose(workspace, signal))
        if monitor.alarm:
            return True
    return False
