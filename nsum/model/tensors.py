"""`backend.Backend` for torch, to train and export."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

concatenate = torch.cat
exp, log, tanh = torch.exp, torch.log, torch.tanh


class Runs:
    def __init__(self, bounds: Tensor, items: Tensor) -> None:
        self.bounds, self.starts = bounds, bounds[:-1]
        self.sizes = bounds[1:] - self.starts
        self.weights = self.sizes.float().unsqueeze(1)
        self.owners = bounds.new_zeros(items.shape[0]).scatter(0, self.starts, 1).cumsum(0) - 1

    def mean(self, values: Tensor) -> Tensor:
        sums = values.new_zeros(self.starts.shape[0], values.shape[1]).index_add(0, self.owners, values)
        return sums / self.weights

    def spread(self, values: Tensor) -> Tensor:
        return values.index_select(0, self.owners)

    repeat = spread

    def lengths(self) -> Tensor:
        return self.spread(self.weights.squeeze(1))

    def neighbours(self, values: Tensor) -> tuple[Tensor, Tensor]:
        index = indices(values)
        before, after = (
            (index - 1).maximum(self.spread(self.starts)),
            (index + 1).minimum(self.spread(self.bounds[1:] - 1)),
        )
        return take(values, before), take(values, after)

    def places(self, index: Tensor) -> Tensor:
        return index - self.spread(self.starts)

    def apart(self, keys: Tensor) -> Tensor:
        return keys + self.owners * (257 << 32)

    def split_at(self, opens: Tensor) -> "Runs":
        return self.from_opens(opens.long().scatter(0, self.starts, 1))

    def split_every(self, length: int, places: Tensor) -> "Runs":
        return self.from_opens(places % length == 0)

    @classmethod
    def from_opens(cls, opens: Tensor) -> "Runs":
        return cls(positions(torch.cat([opens, opens[:1]])), opens)

    def matmul(self, values: Tensor, weights: Tensor) -> Tensor:
        if weights.dim() == 2:
            return values @ weights
        return (values[:, None] * self.spread(weights.transpose(1, 2).contiguous())).sum(2)


runs = Runs


def maximum(values: Tensor, least: Tensor | float) -> Tensor:
    return values.clamp(min=least)


def minimum(values: Tensor, most: Tensor | float) -> Tensor:
    return values.clamp(max=most)


def indices(values: Tensor) -> Tensor:
    return torch.arange(values.shape[0], device=values.device)


def positions(mask: Tensor) -> Tensor:
    return mask.nonzero().view(-1)


def floats(values: Tensor) -> Tensor:
    return values if values.dtype == torch.float32 else values.float()  # a trace would keep the needless call


def rows(values: Sequence[Tensor], width: int) -> Tensor:
    return torch.cat([floats(value if value.dim() == 1 else value.reshape(-1)) for value in values]).reshape(-1, width)


def take(values: Tensor, at: Tensor) -> Tensor:
    return values.index_select(0, at)


look_up = take


def owners(sizes: Tensor) -> Tensor:
    total: Any = [sizes.sum()]  # a trace would keep an int as a constant
    starts = sizes.cumsum(0) - sizes  # ONNX has no repeat_interleave
    return sizes.new_zeros(total).scatter(0, starts, 1).cumsum(0) - 1


def summed(values: Tensor, at: Tensor, size: int) -> Tensor:
    return values.new_zeros(size).scatter_add(0, at, values)


def row_products(left: Tensor, right: Tensor) -> Tensor:
    return left @ right.transpose(-1, -2)


def occurrences(keys: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    ordered, order = keys.sort(stable=True)
    opens = torch.cat([ordered[:1] == ordered[:1], ordered[1:] != ordered[:-1]])
    groups = Runs.from_opens(opens)
    group = order.scatter(0, order, groups.owners)
    previous = order.scatter(0, order, torch.cat([order[:1], order[:-1]]).masked_fill(opens, -1))
    first, last = take(order, groups.starts), take(order, groups.bounds[1:] - 1)
    return take(first, group), previous, take(last, group), take(groups.weights[:, 0], group)
