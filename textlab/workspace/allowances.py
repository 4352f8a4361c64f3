"""The encoders and downloads that the host allows participants. At first, none."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from textlab.core import unknown_choice
from textlab.corpus.public import PUBLIC_CORPORA
from textlab.embeddings import encoder_store, library
from textlab.preprocess import published_lists
from textlab.workspace import classroom

_SETTING = "allowed"


@dataclass(frozen=True)
class Allowance:
    title: str
    files: tuple[str, ...] = ()
    """The downloads that it consists of."""


ON_OFFER = {
    **{name: Allowance(f"Encoder: {encoder_store.short_name(name)}") for name in encoder_store.OFFERED},
    **{name: Allowance(f"Vectors: {each.title}", (each.remote.name,)) for name, each in library.PUBLISHED.items()},
    **{
        public.id: Allowance(f"Corpus: {public.title}", tuple(remote.name for remote in public.remotes))
        for public in PUBLIC_CORPORA
    },
    **{name: Allowance(f"Stop list: {name}", (remote.name,)) for name, remote in published_lists.PUBLISHED.items()},
}


def chosen() -> list[str]:
    return classroom.settings().get(_SETTING, [])


def choose(names: Iterable[str]) -> None:
    """Each is on offer, or is an encoder's hub name or folder."""
    classroom.settings().set(_SETTING, list(dict.fromkeys(map(_checked, names))))


def other_encoders() -> list[str]:
    return [name for name in chosen() if name not in ON_OFFER]


def allowed_names() -> frozenset[str]:
    """For `Scope.allowed`."""
    return _with_files(tuple(chosen()))


def _checked(name: str) -> str:
    if name in ON_OFFER or name in chosen():
        return name
    if encoder_store.is_hub_name(name) or encoder_store.is_here(name):
        return encoder_store.plain_name(encoder_store.fingerprinted(name))
    raise unknown_choice("download or encoder", name, [*ON_OFFER, "an encoder's hub name or folder"])


@cache
def _with_files(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(names).union(*(ON_OFFER[name].files for name in names if name in ON_OFFER))
