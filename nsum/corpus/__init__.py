"""Documents with reference summaries, for training and evaluation."""

from nsum.corpus.example import Example, Fields, Query, fingerprint
from nsum.corpus.read import is_duc, read_corpus, read_fingerprints
from nsum.corpus.write import write_corpus

__all__ = ["Example", "Fields", "Query", "fingerprint", "is_duc", "read_corpus", "read_fingerprints", "write_corpus"]
