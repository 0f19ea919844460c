"""The warnings that libraries log, which may quote what a server or a client sent."""

import logging

from swc.cli.output import say


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            say(self.format(record), error=True)
        except OSError:
            self.handleError(record)


def log_printably() -> None:
    """Print them on the standard error, with their control characters made visible."""
    logging.basicConfig(format="%(message)s", handlers=[_Printer()])
