"""The small corpora that come with TextLab."""

from dataclasses import dataclass, replace

from textlab.core.app_files import APP_FOLDER
from textlab.core.corpus import Corpus
from textlab.core.errors import unknown_choice
from textlab.corpus.reading import InputFile, files_at, read_corpus


@dataclass(frozen=True)
class Sample:
    id: str
    title: str
    description: str
    file_name: str
    credit: str = "Model-written and model-labelled for TextLab; no real person wrote these texts."

    def files(self) -> list[InputFile]:
        return files_at(APP_FOLDER / "sample_data" / self.file_name)


SAMPLES = (
    Sample("support", "Support messages", "600 English messages in 6 overlapping classes.", "support_messages.csv"),
    Sample("korean", "Korean reviews", "300 short reviews in Korean.", "korean_reviews.csv"),
    Sample("chinese", "Chinese headlines", "300 news headlines in Chinese.", "chinese_headlines.csv"),
)


def find_sample(sample_id: str) -> Sample:
    for sample in SAMPLES:
        if sample.id == sample_id:
            return sample
    raise unknown_choice("sample", sample_id, (sample.id for sample in SAMPLES))


def load_sample(sample_id: str) -> Corpus:
    sample = find_sample(sample_id)
    return replace(read_corpus(sample.files()), name=sample.title, credit=sample.credit)
