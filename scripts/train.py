"""The same as `nsum train`."""

import sys

from nsum.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
