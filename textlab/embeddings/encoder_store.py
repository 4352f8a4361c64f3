"""Which pretrained encoders are on this computer, and where. Nothing here touches the network."""

import re
from dataclasses import dataclass
from pathlib import Path

from textlab.core import InputError, scope
from textlab.core.digest import digest


@dataclass(frozen=True)
class Offered:
    title: str
    megabytes: int
    english_only: bool
    cost: float
    """Running time, relative to the smallest."""


ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
STRONG_ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
OFFERED = {
    ENGLISH: Offered("English, quick", 92, True, 1.0),
    STRONG_ENGLISH: Offered("English, stronger and slower", 439, True, 7.0),
    MULTILINGUAL: Offered("50 languages", 485, False, 2.0),
}
WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
"""Downloaded last, so either of them marks a whole encoder."""


def plain_name(name: str) -> str:
    """Without a folder's fingerprint, and with the owner of an offered encoder."""
    name = re.sub(r"@[0-9a-f]{32}$", "", name.strip())
    return next((offered for offered in OFFERED if offered.partition("/")[2].lower() == name.lower()), name)


def short_name(name: str) -> str:
    return plain_name(name).removeprefix("sentence-transformers/")


def is_hub_name(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", plain_name(name), re.ASCII)) and not _own_folder(name)


def folder_of(name: str) -> Path | None:
    """Where the encoder's files are; None if they are not on this computer."""
    if not scope.allows(plain_name(name)):
        return None
    if not is_hub_name(name):
        return _own_folder(name)
    from huggingface_hub import try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(plain_name(name), file) for file in WEIGHTS]
    except ValueError:  # Not a name that the hub allows.
        return None
    return next((Path(path).parent for path in found if isinstance(path, str)), None)


def is_here(name: str) -> bool:
    return folder_of(name) is not None


def check_allowed(name: str) -> None:
    scope.check_allowed(plain_name(name), f"the encoder {short_name(name)}")


def require(name: str) -> Path:
    check_allowed(name)
    if folder := folder_of(name):
        return folder
    if not is_hub_name(name):
        raise InputError(
            f"“{plain_name(name)}” is neither a folder that holds an encoder nor a hub name such as {ENGLISH}; "
            "check its spelling."
        )
    size = f" ({OFFERED[plain_name(name)].megabytes} MB)" if plain_name(name) in OFFERED else ""
    raise InputError(
        f"The encoder {short_name(name)} is not on this computer yet; download it{size} on the Embeddings page, "
        f"or with “textlab download {plain_name(name)}”."
    )


def fingerprinted(name: str) -> str:
    """A folder's name with the state of its files, so that results cached before it changed are not used."""
    if (folder := _own_folder(name)) is None:
        return plain_name(name)
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file()]
    return f"{folder.resolve()}@{digest(sorted(files))}"


def _own_folder(name: str) -> Path | None:
    name = plain_name(name)
    # A model file names its encoder, and on Windows merely looking at \\host\share contacts that host.
    if not name or name in OFFERED or re.match(r"[\\/][\\/?]", name) or not scope.allows(name):
        return None
    try:
        folder = Path(name).expanduser()
        return folder if any((folder / file).is_file() for file in ("config.json", "modules.json")) else None
    except (OSError, RuntimeError, ValueError):
        return None
