"""One line that tells how a long call is getting on."""

import sys
import time

# Quick calls show nothing.
DELAY_SECONDS = 1.0
# Each line is a message to a notebook's browser.
INTERVAL_SECONDS = 0.25
WIDTH = 79


class Progress:
    def __init__(self, activity: str) -> None:
        self.activity = activity
        self.started = time.monotonic()
        self.due = self.started + DELAY_SECONDS
        self.is_shown = False

    def show(self, report: str) -> None:
        now = time.monotonic()
        if now < self.due or not is_watched():
            return
        self.due = now + INTERVAL_SECONDS
        self.is_shown = True
        line = f"{self.activity} ({now - self.started:.0f} s) {report}"
        print(f"\r{line[:WIDTH]:{WIDTH}}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.is_shown:
            print(f"\r{'':{WIDTH}}\r", end="", file=sys.stderr, flush=True)


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook, and not a log."""
    return type(sys.stderr).__module__.startswith("ipykernel") or (sys.stderr is not None and sys.stderr.isatty())
