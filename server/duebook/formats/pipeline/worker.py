"""A process that runs one pickled job from standard input, and ends, which gives all its memory back."""

import gc
import pickle
import sys

from duebook.domain.errors import Refused

REFUSED = 3  # the exit status when the output is a refusal's message

if __name__ == "__main__":
    gc.disable()
    try:
        sys.stdout.buffer.write(pickle.load(sys.stdin.buffer)())
    except Refused as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(REFUSED)
