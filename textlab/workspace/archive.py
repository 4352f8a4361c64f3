"""The one file format: a zip with a versioned JSON manifest and checksummed, data-only attachments."""

import hashlib
import json
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

from textlab import __version__
from textlab.core import InputError
from textlab.core.digest import digest
from textlab.workspace.codec import Decoder, Encoder

FORMAT = "textlab"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MAX_UNPACKED_BYTES = 4 * 2**30


def write_archive(file: BinaryIO, value: Any, *, compress: bool = False) -> None:
    checksums: dict[str, str] = {}
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, compresslevel=1
    ) as archive:

        def attach(extension: str, content: bytes) -> str:
            name = f"{len(checksums)}.{extension}"
            checksums[name] = hashlib.sha256(content).hexdigest()
            archive.writestr(name, content)
            return name

        # Through JSON once, so that the digest is of exactly what a reader will see.
        content = json.loads(json.dumps(Encoder(attach).encode(value)))
        heading = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": f"TextLab {__version__}"}
        body = {"digest": digest(content, checksums), "attachments": checksums, "content": content}
        archive.writestr(MANIFEST, json.dumps(heading | body))


def read_archive(file: BinaryIO | Path, name: str) -> Any:
    """`name` is what error messages call the file."""
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"“{name}” unpacks to more than 4 GB, which is more than TextLab opens.")
            return _decode(archive, json.loads(archive.read(MANIFEST)), name)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"“{name}” could not be opened ({error.strerror}); check its name and folder.") from error
    except Exception as error:  # Damaged bytes can surface as any error of any library that reads them.
        raise InputError(f"“{name}” is damaged or was not saved by TextLab; save it again from TextLab.") from error


def _decode(archive: zipfile.ZipFile, manifest: dict[str, Any], name: str) -> Any:
    if manifest["format"] != FORMAT:
        raise ValueError("another format")
    if manifest["version"] > FORMAT_VERSION:
        raise InputError(f"“{name}” was saved by a newer TextLab (format {manifest['version']}); upgrade to open it.")
    content, checksums = manifest["content"], manifest["attachments"]
    if digest(content, checksums) != manifest["digest"]:
        raise ValueError("altered manifest")

    def attachment(member: str) -> bytes:
        data = archive.read(member)
        if hashlib.sha256(data).hexdigest() != checksums[member]:
            raise ValueError("altered attachment")
        return data

    return Decoder(attachment, manifest["digest"]).decode(content)
