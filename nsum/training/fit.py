"""The training loop, on Lightning: steps, validation, early stopping and checkpoints."""

import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

import lightning
import torch
from lightning.pytorch.callbacks import Callback, EarlyStopping, ModelCheckpoint, TQDMProgressBar
from lightning.pytorch.plugins.environments import LightningEnvironment
from lightning.pytorch.utilities.exceptions import SIGTERMException
from torch import Tensor
from torch.utils.data import DataLoader
from tqdm import tqdm

from nsum.errors import InputError
from nsum.evaluation.reading import Reading, judge, mean_reading
from nsum.evaluation.systems import System, as_system, mean_rouge
from nsum.model import Model
from nsum.rouge import Scorer
from nsum.summarizer import Summarizer
from nsum.training.config import Config
from nsum.training.network import Network
from nsum.training.store import Batch, Batches, Store, Validation, is_mixed

CHECKPOINT = "last.ckpt"
_TERMINATED = 128 + signal.SIGTERM  # the status by which shells report that signal
_PLOTTED_EPOCHS = 6  # at which a trial is scored only for the plot


def limit_threads() -> None:
    """A step is too small to share well: beside other busy programs, threads that wait make it ten times slower."""
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(1)


def validate(system: System, corpora: Mapping[str, Validation]) -> dict[str, float]:
    """Return "rouge1" and "rouge2" as means over the held-out corpora, and a Reading's figures if any has labels."""
    rouge = []
    readings: list[Reading | None] = []
    for own in corpora.values():
        summaries = [system(example.text, own.words) for example in own.examples]
        rouge.append(mean_rouge(own.examples, summaries, Scorer(own.words, own.duc)))
        readings += map(judge, own.examples, summaries)
    figures = dict(zip(("rouge1", "rouge2"), map(fmean, zip(*rouge, strict=True)), strict=True))
    reading = mean_reading(readings)
    return figures | {
        name: value for name, value in (reading._asdict() if reading else {}).items() if value is not None
    }


def as_model(weights: Mapping[str, Tensor], config: Config, store: Store, **metadata: Any) -> Model:
    arrays = {name: weight.numpy() for name, weight in weights.items()}
    arrays["vectors"] = store.whole_vectors(arrays["vectors"])
    judges = config.network == "tied" and store.judges()
    metadata = {"config": asdict(config), "judges": judges, **metadata}
    return Model(store.whole_vocabulary, arrays, metadata, store.fingerprints)


class _Task(lightning.LightningModule):
    def __init__(self, network: Network, store: Store, fold: int | None = None) -> None:
        super().__init__()
        self.network, self.store, self.config, self.fold = network, store, network.config, fold
        self.progress: dict[str, Any] = {"history": [], "best": None, "weights": {}}
        self._losses: list[Tensor] = []

    def train_dataloader(self) -> DataLoader[Batch]:
        return DataLoader(Batches(self.store, self.config, len(self.progress["history"]), self.fold), batch_size=None)

    def configure_optimizers(self) -> Any:
        config = self.config
        groups = [
            {
                "params": self.network.weights.parameters(),
                "lr": config.learning_rate,
                "weight_decay": config.weight_decay,
            },
            {"params": [self.network.vectors], "lr": config.vector_learning_rate, "weight_decay": 0},
        ]
        optimizer = torch.optim.AdamW(groups, fused=True)
        steps = config.epochs * -(-len(Batches(self.store, config, 0, self.fold)) // self.trainer.world_size)
        warm_up = min(steps / 10, 50)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / warm_up, 1 - step / steps)
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_fit_start(self) -> None:
        limit_threads()  # again, since each of several devices has a process of its own

    def on_train_epoch_start(self) -> None:
        self._losses = []

    def training_step(self, batch: Batch) -> Tensor:
        # Seeded by the step, so that a resumed run drops out the same units.
        torch.manual_seed(hash((self.config.seed, self.global_step, self.global_rank)) % 2**63)
        loss = self.network(batch)
        self._losses.append(loss.detach())
        return loss

    def on_train_epoch_end(self) -> None:
        weights = self.network.plain_weights()
        if not all(weight.isfinite().all() for weight in weights.values()):
            raise InputError("training diverged: lower learning_rate and vector_learning_rate")
        epoch = {"loss": torch.stack(self._losses).mean().item()}
        if watched := self._watched():
            epoch |= validate(as_system(Summarizer(as_model(weights, self.config, self.store))), watched)
        self.progress["history"].append(epoch)
        best = self.progress["best"]
        if best is None or not self.store.validation or _quality(epoch) >= _quality(best):
            self.progress |= {"best": epoch, "weights": weights}
        self.log_dict(epoch, prog_bar=True, sync_dist=True)
        if self.store.validation:
            self.log("quality", _quality(epoch), sync_dist=True)

    def _watched(self) -> Mapping[str, Validation]:
        """What to score now. Without validation, the first fold gives the plot a curve, and picks nothing."""
        remaining = self.config.epochs - 1 - self.current_epoch
        plotted = self.fold == 0 and remaining % -(-self.config.epochs // _PLOTTED_EPOCHS) == 0
        return self.store.validation or (self.store.trials[0] if plotted else {})

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["progress"] = self.progress

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.progress = checkpoint["progress"]


def _quality(epoch: Mapping[str, float]) -> float:
    """ROUGE-2 varies about half as much as ROUGE-1. A reader's three figures count as their mean."""
    reading = epoch.get("key", 0) - epoch.get("unfit", 0) + epoch.get("gist", 0)
    return epoch["rouge1"] + 2 * epoch["rouge2"] + reading / 3


class _Bar(TQDMProgressBar):
    def init_train_tqdm(self) -> Any:
        return tqdm(dynamic_ncols=True, file=sys.stderr)  # Lightning's would write to standard output


class _HonestExit(Callback):
    """Lightning answers SIGTERM with status 0 and Ctrl-C with status 1. Give them their usual meanings."""

    def on_exception(self, trainer: lightning.Trainer, _: lightning.LightningModule, exception: BaseException) -> None:
        if isinstance(exception, SIGTERMException):
            exception.code = _TERMINATED
        elif isinstance(exception, KeyboardInterrupt):
            signal.signal(signal.SIGINT, signal.default_int_handler)  # Lightning has just switched it off
            raise exception

    def on_train_end(self, trainer: lightning.Trainer, _: lightning.LightningModule) -> None:
        if trainer.received_sigterm:  # it came after Lightning's last look
            raise SystemExit(_TERMINATED)


def fit(network: Network, store: Store, folder: Path, *, devices: int) -> dict[str, Any]:
    """Train, going on from any checkpoint in `folder`. Return the history and the best epoch's weights."""
    checkpoint, task = folder / CHECKPOINT, _Task(network, store)
    saving = ModelCheckpoint(folder, checkpoint.stem, enable_version_counter=False, save_on_train_epoch_end=True)
    with _trainer(task, folder, devices, saving) as trainer:
        if not checkpoint.exists():
            trainer.fit(task)
        elif not (_may_stop_early(store) and _stopped_early(_progress(checkpoint), network.config)):
            trainer.fit(task, ckpt_path=checkpoint, weights_only=True)
    return _progress(checkpoint)


def fit_without(fold: int, network: Network, store: Store, folder: Path) -> dict[str, Any]:
    """Like `fit`, less one fold of the documents. Such a run is short, so it takes one device and no checkpoints."""
    if (store.folds == fold).all():
        raise InputError("too few training documents have a sentence")
    task = _Task(network, store, fold)
    with _trainer(task, folder, 1) as trainer:
        trainer.fit(task)
    return task.progress


@contextmanager
def _trainer(task: _Task, folder: Path, devices: int, *saving: ModelCheckpoint) -> Iterator[lightning.Trainer]:
    config = task.config
    stopping = EarlyStopping("quality", mode="max", patience=config.patience, check_on_train_epoch_end=True)
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)
    if devices > 1 and sys.platform == "linux":
        os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")  # the processes are all on this machine
    on_terminal = sys.stderr.isatty()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")  # advice about workers and loggers
        yield lightning.Trainer(
            accelerator="cuda" if torch.cuda.is_available() else "cpu",
            devices=devices,
            strategy="ddp_spawn" if devices > 1 else "auto",
            plugins=[LightningEnvironment()],
            max_epochs=config.epochs,
            deterministic="warn" if torch.cuda.is_available() else None,
            reload_dataloaders_every_n_epochs=1,
            logger=False,
            enable_checkpointing=bool(saving),
            enable_model_summary=False,
            enable_progress_bar=on_terminal,
            default_root_dir=folder,
            callbacks=[
                _HonestExit(),
                *([stopping] if _may_stop_early(task.store) else []),
                *saving,
                *([_Bar()] if on_terminal else []),
            ],
        )


def _may_stop_early(store: Store) -> bool:
    """A run on both kinds of label must reach its end, where it learns most from the labelled documents."""
    return bool(store.validation) and not is_mixed(store.labelled)


def _progress(checkpoint: Path) -> dict[str, Any]:
    return torch.load(checkpoint, "cpu", weights_only=True)["progress"]


def _stopped_early(progress: dict[str, Any], config: Config) -> bool:
    return progress["best"] not in progress["history"][-config.patience :]
