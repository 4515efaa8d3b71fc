"""Parsers that keep our algorithms, and take their scores from a neural network.

Only `parsers` and `spans` can be imported without the extra `neural`.
"""

import os

from cky_course.parallel import limit_threads

limit_threads()  # before PyTorch loads
# oneDNN keeps code and buffers for each shape of batch that it has seen, which adds up.
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
