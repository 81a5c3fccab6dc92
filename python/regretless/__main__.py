"""The `regretless` command."""

import signal
import sys

from regretless import _core


def main() -> int:
    """Run the same command line as the stand-alone binary, and give its exit code."""
    # Python's own handler would only act once the command had returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
