"""Every type that a TextLab file may name. A file that names any other is refused."""

RECORDS: dict[str, str] = {
    # Name in files: the dataclass, which is imported only when needed.
    "Corpus": "textlab.core.corpus:Corpus",
    "Evaluation": "textlab.evaluate.evaluation:Evaluation",
    "Labels": "textlab.core.labels:Labels",
    "SavedModel": "textlab.workspace.model_file:SavedModel",
    "Split": "textlab.evaluate.splits:Split",
    "Tokens": "textlab.core.tokens:Tokens",
}

SCIKIT_LEARN_PARTS: list[str] = [
    # Beyond the estimators and arrays that skops trusts by itself.
]
