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
        opens = bounds.new_zeros(items.shape[0]).scatter(0, self.starts, 1)
        self.owners = opens.cumsum(0) - 1

    def sum(self, values: Tensor) -> Tensor:
        return values.new_zeros(self.starts.shape[0], *values.shape[1:]).index_add(0, self.owners, values)

    def mean(self, values: Tensor) -> Tensor:
        return self.sum(values) / self.sizes[:, None]

    def spread(self, values: Tensor) -> Tensor:
        return values.index_select(0, self.owners)

    def matmul(self, values: Tensor, weights: Tensor) -> Tensor:
        if weights.dim() == 2:
            return values @ weights
        return (values[:, None] * self.spread(weights.transpose(1, 2).contiguous())).sum(2)


def maximum(values: Tensor, least: Tensor | float) -> Tensor:
    return values.clamp(min=least)


def minimum(values: Tensor, most: Tensor | float) -> Tensor:
    return values.clamp(max=most)


def indices(values: Tensor) -> Tensor:
    return torch.arange(values.shape[0], device=values.device)


def floats(values: Tensor) -> Tensor:
    return values.float()


def columns(values: Sequence[Tensor]) -> Tensor:
    return torch.stack([value.float() for value in values], 1)


def take(values: Tensor, rows: Tensor) -> Tensor:
    return values.index_select(0, rows)


def where(mask: Tensor) -> Tensor:
    return mask.nonzero()[:, 0]


def occurrences(keys: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    ordered, order = keys.sort(stable=True)
    changes = torch.cat([keys.new_ones(1), (ordered[1:] != ordered[:-1]).long()])
    starts = where(changes)
    ends = torch.cat([starts[1:], indices(keys)[-1:] + 1])
    group = torch.empty_like(order).scatter(0, order, changes.cumsum(0) - 1)
    previous = torch.empty_like(order).scatter(
        0, order, torch.cat([order[:1], order[:-1]]).masked_fill(changes > 0, -1)
    )
    return take(take(order, starts), group), previous, take(take(order, ends - 1), group), take(ends - starts, group)


def any_of(groups: Tensor, mask: Tensor) -> Tensor:
    return take(torch.zeros_like(groups).scatter_add(0, groups, mask.long()), groups) > 0
