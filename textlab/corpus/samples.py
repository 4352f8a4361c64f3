"""The small corpora that come with TextLab."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

from textlab.core import Corpus, Message, not_one_of, scope
from textlab.core.environment import APP_FOLDER
from textlab.core.messages import SOURCE_LOCALE
from textlab.corpus.read import files_at, read_corpus
from textlab.corpus.table import InputFile, ReadOptions


@dataclass(frozen=True)
class OfferedCorpus(ABC):
    """`name` and `credit` are stored with a corpus and are part of its digest, so they are always in English."""

    id: str
    title: Message
    description: Message

    @property
    @abstractmethod
    def attribution(self) -> Message: ...

    @property
    def name(self) -> str:
        return _in_english(self.title)

    @property
    def credit(self) -> str:
        return _in_english(self.attribution)


@dataclass(frozen=True)
class Sample(OfferedCorpus):
    file_name: str
    labelled: bool = True

    @property
    def choices(self) -> dict[str, Any]:
        """How it is to be read. The stars of reviews would otherwise be taken for their labels."""
        return {} if self.labelled else {"label_column": None}

    @property
    def attribution(self) -> Message:
        if not self.labelled:
            return Message("Model-written for TextLab; no real person wrote these reviews or gave these stars.")
        return Message("Model-written and model-labelled for TextLab; no real person wrote these texts.")

    def files(self) -> list[InputFile]:
        return files_at(APP_FOLDER / "sample_data" / self.file_name)


def find_sample(sample_id: str) -> Sample:
    for sample in ALL_SAMPLES:
        if sample.id == sample_id:
            return sample
    raise not_one_of(Message("There is no sample “{name}”.", name=sample_id), (sample.id for sample in ALL_SAMPLES))


def load_sample(sample_id: str) -> Corpus:
    sample = find_sample(sample_id)
    return replace(read_corpus(sample.files(), ReadOptions(**sample.choices)), name=sample.name, credit=sample.credit)


def _in_english(message: Message) -> str:
    with scope.within(scope.Scope(locale=SOURCE_LOCALE)):
        return str(message)


SAMPLES = (
    Sample(
        "support",
        Message("Support messages"),
        Message("600 English messages in 6 overlapping classes."),
        "support_messages.csv",
    ),
    Sample("korean", Message("Korean reviews"), Message("300 short reviews in Korean."), "korean_reviews.csv"),
    Sample("chinese", Message("Chinese headlines"), Message("300 news headlines in Chinese."), "chinese_headlines.csv"),
)
"""These have labels, which the lessons need."""

_REVIEWS = Message("400 reviews of a delivery app, with dates and stars, and no labels.")
REVIEW_SAMPLES = {
    "en": Sample("app-reviews", Message("App reviews in English"), _REVIEWS, "app_reviews_english.csv", False),
    "ko": Sample("app-reviews-korean", Message("App reviews in Korean"), _REVIEWS, "app_reviews_korean.csv", False),
    "zh": Sample("app-reviews-chinese", Message("App reviews in Chinese"), _REVIEWS, "app_reviews_chinese.csv", False),
}
ALL_SAMPLES = (*SAMPLES, *REVIEW_SAMPLES.values())
