"""Trains a model. Needs the extra `train`."""
