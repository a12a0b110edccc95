"""The same as `nsum summarize`."""

import sys

from nsum.cli import main

if __name__ == "__main__":
    sys.exit(main(["summarize", *sys.argv[1:]]))
