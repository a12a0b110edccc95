"""`nsum.arrays` for torch: the same names, for training and export."""

from collections.abc import Sequence

import torch
from torch import Tensor

concatenate = torch.cat
exp, log, tanh = torch.exp, torch.log, torch.tanh


class Runs:
    def __init__(self, bounds: Tensor, items: Tensor) -> None:
        self.bounds, self.starts = bounds, bounds[:-1]
        self.sizes = bounds[1:] - self.starts
        self.weights = self.sizes.float()[:, None]
        self.owners = bounds.new_zeros(items.shape[0]).scatter(0, self.starts, 1).cumsum(0) - 1

    def mean(self, values: Tensor) -> Tensor:
        sums = values.new_zeros(self.starts.shape[0], values.shape[1]).index_add(0, self.owners, values)
        return sums / self.weights

    def spread(self, values: Tensor) -> Tensor:
        return values.index_select(0, self.owners)

    repeat = spread

    def places(self, index: Tensor) -> Tensor:
        return index - self.spread(self.starts)

    def apart(self, keys: Tensor) -> Tensor:
        return keys + self.owners * 2**32

    def matmul(self, values: Tensor, weights: Tensor) -> Tensor:
        if weights.dim() == 2:
            return values @ weights
        return (values[:, None] * self.spread(weights.transpose(1, 2).contiguous())).sum(2)


def runs_from(opens: Tensor) -> Runs:
    return Runs(torch.cat([opens, opens[:1]]).nonzero()[:, 0], opens)


def maximum(values: Tensor, least: Tensor | float) -> Tensor:
    return values.clamp(min=least)


def minimum(values: Tensor, most: Tensor | float) -> Tensor:
    return values.clamp(max=most)


def indices(values: Tensor) -> Tensor:
    return torch.arange(values.shape[0], device=values.device)


def floats(values: Tensor) -> Tensor:
    return values.float()


def rows(values: Sequence[Tensor]) -> Tensor:
    return torch.cat([(value if value.dim() == 2 else value[None]).float() for value in values])


def take(values: Tensor, at: Tensor) -> Tensor:
    return values.index_select(0, at)


def occurrences(keys: Tensor) -> tuple[Tensor, Tensor]:
    ordered, order = keys.sort(stable=True)
    opens = torch.cat([ordered[:1] == ordered[:1], ordered[1:] != ordered[:-1]])
    groups = runs_from(opens)
    found = torch.stack([take(order, groups.starts), take(order, groups.bounds[1:] - 1), groups.sizes])
    previous = torch.cat([order[:1], order[:-1]]).masked_fill(opens, -1)
    return found.index_select(1, order.scatter(0, order, groups.owners)), order.scatter(0, order, previous)
