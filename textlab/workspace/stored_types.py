"""Every type that a TextLab file may name. A file that names any other is refused."""

RECORDS: dict[str, str] = {
    # Name in files: the dataclass, which is imported only when needed.
    "Clustering": "textlab.cluster.result:Clustering",
    "ClusteringRounds": "textlab.cluster.result:Rounds",
    "ClusteringScan": "textlab.cluster.result:Scan",
    "ClusteringTree": "textlab.cluster.result:Tree",
    "Corpus": "textlab.core.corpus:Corpus",
    "Ablation": "textlab.preprocess.ablation:Ablation",
    "Effect": "textlab.preprocess.effects:Effect",
    "Effects": "textlab.preprocess.effects:Effects",
    "Size": "textlab.preprocess.effects:Size",
    "Embedding": "textlab.embeddings.embedding:Embedding",
    "Evaluation": "textlab.evaluate.evaluation:Evaluation",
    "Explanation": "textlab.evaluate.explanation:Explanation",
    "Health": "textlab.corpus.health:Health",
    "HealthFinding": "textlab.corpus.health:Finding",
    "ImportAttempt": "textlab.corpus.importing:Attempt",
    "ImportFound": "textlab.corpus.table:Found",
    "ImportOrigin": "textlab.corpus.importing:Origin",
    "Linear": "textlab.classify.linear:Linear",
    "Examples": "textlab.classify.neighbours:Examples",
    "SupportVectors": "textlab.classify.kernel_svm:SupportVectors",
    "Trees": "textlab.classify.trees:Trees",
    "Trial": "textlab.classify.trials:Trial",
    "Labels": "textlab.core.labels:Labels",
    "LearningCurve": "textlab.evaluate.learning_curve:LearningCurve",
    "Map": "textlab.reduce.mapping:Map",
    "MapDiagnostic": "textlab.reduce.diagnostics:Diagnostic",
    "SavedModel": "textlab.workspace.model_file:SavedModel",
    "SkippedFile": "textlab.corpus.inputs:SkippedFile",
    "Split": "textlab.evaluate.splits:Split",
    "Subset": "textlab.corpus.subset:Subset",
    "Subwords": "textlab.embeddings.subwords:Subwords",
    "TermCounts": "textlab.terms.counts:TermCounts",
    "Tokens": "textlab.core.tokens:Tokens",
    "TopTerms": "textlab.evaluate.overview:TopTerms",
    "TreeNode": "textlab.evaluate.overview:TreeNode",
    "Upload": "textlab.corpus.importing:Upload",
    "WordVectors": "textlab.embeddings.vectors:WordVectors",
}

SCIKIT_LEARN_PARTS: list[str] = [
    # Beyond the estimators and arrays that skops trusts by itself.
]
