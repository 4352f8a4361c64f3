"""The full references of the works that a report's methods can cite, in APA style."""

from collections.abc import Iterable
from dataclasses import dataclass

_WORKS = {
    "Angelopoulos et al. 2023": (
        "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., & Zrnic, T. (2023). Prediction-powered "
        "inference. *Science, 382*(6671), 669–674."
    ),
    "Armitage 1955": (
        "Armitage, P. (1955). Tests for linear trends in proportions and frequencies. *Biometrics, 11*(3), 375–386."
    ),
    "Arthur & Vassilvitskii 2007": (
        "Arthur, D., & Vassilvitskii, S. (2007). k-means++: The advantages of careful seeding. In *Proceedings of the "
        "Eighteenth Annual ACM-SIAM Symposium on Discrete Algorithms* (pp. 1027–1035)."
    ),
    "Asuncion et al. 2009": (
        "Asuncion, A., Welling, M., Smyth, P., & Teh, Y. W. (2009). On smoothing and inference for topic models. In "
        "*Uncertainty in Artificial Intelligence*. arXiv:1205.2662."
    ),
    "Blei, Ng & Jordan 2003": (
        "Blei, D. M., Ng, A. Y., & Jordan, M. I. (2003). Latent Dirichlet allocation. *Journal of Machine Learning "
        "Research, 3*, 993–1022."
    ),
    "Blondel et al. 2008": (
        "Blondel, V. D., Guillaume, J.-L., Lambiotte, R., & Lefebvre, E. (2008). Fast unfolding of communities in "
        "large networks. *Journal of Statistical Mechanics: Theory and Experiment, 2008*(10), P10008."
    ),
    "Bojanowski et al. 2017": (
        "Bojanowski, P., Grave, E., Joulin, A., & Mikolov, T. (2017). Enriching word vectors with subword information."
        " *Transactions of the Association for Computational Linguistics, 5*, 135–146."
    ),
    "Bonacich 1972": (
        "Bonacich, P. (1972). Factoring and weighting approaches to status scores and clique identification. *Journal "
        "of Mathematical Sociology, 2*(1), 113–120."
    ),
    "Bouma 2009": (
        "Bouma, G. (2009). Normalized (pointwise) mutual information in collocation extraction. In *Proceedings of the"
        " Biennial GSCL Conference* (pp. 31–40)."
    ),
    "Breiger et al. 1975": (
        "Breiger, R. L., Boorman, S. A., & Arabie, P. (1975). An algorithm for clustering relational data with "
        "applications to social network analysis and comparison with multidimensional scaling. *Journal of "
        "Mathematical Psychology, 12*(3), 328–383."
    ),
    "Breiman 2001": "Breiman, L. (2001). Random forests. *Machine Learning, 45*(1), 5–32.",
    "Campello, Moulavi & Sander 2013": (
        "Campello, R. J. G. B., Moulavi, D., & Sander, J. (2013). Density-based clustering based on hierarchical "
        "density estimates. In *Advances in Knowledge Discovery and Data Mining* (pp. 160–172). Springer."
    ),
    "Cortes & Vapnik 1995": (
        "Cortes, C., & Vapnik, V. (1995). Support-vector networks. *Machine Learning, 20*(3), 273–297."
    ),
    "Cox 1958": (
        "Cox, D. R. (1958). The regression analysis of binary sequences. *Journal of the Royal Statistical Society, "
        "Series B, 20*(2), 215–242."
    ),
    "Damerau 1964": (
        "Damerau, F. J. (1964). A technique for computer detection and correction of spelling errors. *Communications "
        "of the ACM, 7*(3), 171–176."
    ),
    "Deerwester et al. 1990": (
        "Deerwester, S., Dumais, S. T., Furnas, G. W., Landauer, T. K., & Harshman, R. (1990). Indexing by latent "
        "semantic analysis. *Journal of the American Society for Information Science, 41*(6), 391–407."
    ),
    "Devlin et al. 2019": (
        "Devlin, J., Chang, M.-W., Lee, K., & Toutanova, K. (2019). BERT: Pre-training of deep bidirectional "
        "transformers for language understanding. In *Proceedings of NAACL-HLT 2019* (pp. 4171–4186)."
    ),
    "Dunning 1993": (
        "Dunning, T. (1993). Accurate methods for the statistics of surprise and coincidence. *Computational "
        "Linguistics, 19*(1), 61–74."
    ),
    "Fisher 1936": (
        "Fisher, R. A. (1936). The use of multiple measurements in taxonomic problems. *Annals of Eugenics, 7*(2), "
        "179–188."
    ),
    "Freeman 1978": (
        "Freeman, L. C. (1978). Centrality in social networks: Conceptual clarification. *Social Networks, 1*(3), "
        "215–239."
    ),
    "Greenacre 2017": "Greenacre, M. (2017). *Correspondence analysis in practice* (3rd ed.). Chapman and Hall/CRC.",
    "Griffiths & Steyvers 2004": (
        "Griffiths, T. L., & Steyvers, M. (2004). Finding scientific topics. *Proceedings of the National Academy of "
        "Sciences, 101*(Suppl. 1), 5228–5235."
    ),
    "Harris 1954": "Harris, Z. S. (1954). Distributional structure. *Word, 10*(2–3), 146–162.",
    "Hochreiter & Schmidhuber 1997": (
        "Hochreiter, S., & Schmidhuber, J. (1997). Long short-term memory. *Neural Computation, 9*(8), 1735–1780."
    ),
    "Hoffman, Blei & Bach 2010": (
        "Hoffman, M., Blei, D. M., & Bach, F. (2010). Online learning for latent Dirichlet allocation. In *Advances in"
        " Neural Information Processing Systems* (Vol. 23)."
    ),
    "Holm 1979": (
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. *Scandinavian Journal of "
        "Statistics, 6*(2), 65–70."
    ),
    "Joachims 1998": (
        "Joachims, T. (1998). Text categorization with support vector machines: Learning with many relevant features. "
        "In *Machine Learning: ECML-98* (pp. 137–142). Springer."
    ),
    "Kim 2014": (
        "Kim, Y. (2014). Convolutional neural networks for sentence classification. In *Proceedings of EMNLP 2014* "
        "(pp. 1746–1751)."
    ),
    "Le & Mikolov 2014": (
        "Le, Q., & Mikolov, T. (2014). Distributed representations of sentences and documents. In *Proceedings of the "
        "31st International Conference on Machine Learning* (pp. 1188–1196)."
    ),
    "Lee & Seung 1999": (
        "Lee, D. D., & Seung, H. S. (1999). Learning the parts of objects by non-negative matrix factorization. "
        "*Nature, 401*(6755), 788–791."
    ),
    "Lee 2024": (
        "Lee, M. (2024). Kiwi: Developing a Korean morphological analyzer based on statistical language models and "
        "skip-bigram. *Korean Journal of Digital Humanities, 1*(1), 109–136."
    ),
    "Lloyd 1982": (
        "Lloyd, S. (1982). Least squares quantization in PCM. *IEEE Transactions on Information Theory, 28*(2), "
        "129–137."
    ),
    "Luhn 1958": (
        "Luhn, H. P. (1958). The automatic creation of literature abstracts. *IBM Journal of Research and Development,"
        " 2*(2), 159–165."
    ),
    "McCallum & Nigam 1998": (
        "McCallum, A., & Nigam, K. (1998). A comparison of event models for naive Bayes text classification. In "
        "*AAAI-98 Workshop on Learning for Text Categorization* (pp. 41–48)."
    ),
    "McInnes, Healy & Melville 2018": (
        "McInnes, L., Healy, J., & Melville, J. (2018). *UMAP: Uniform manifold approximation and projection for "
        "dimension reduction*. arXiv:1802.03426."
    ),
    "Mikolov, Chen et al. 2013": (
        "Mikolov, T., Chen, K., Corrado, G., & Dean, J. (2013). *Efficient estimation of word representations in "
        "vector space*. arXiv:1301.3781."
    ),
    "Mikolov, Sutskever et al. 2013": (
        "Mikolov, T., Sutskever, I., Chen, K., Corrado, G. S., & Dean, J. (2013). Distributed representations of words "
        "and phrases and their compositionality. In *Advances in Neural Information Processing Systems* (Vol. 26, pp. "
        "3111–3119)."
    ),
    "Pearson 1901": (
        "Pearson, K. (1901). On lines and planes of closest fit to systems of points in space. *Philosophical "
        "Magazine, 2*(11), 559–572."
    ),
    "Pennington, Socher & Manning 2014": (
        "Pennington, J., Socher, R., & Manning, C. D. (2014). GloVe: Global vectors for word representation. In "
        "*Proceedings of EMNLP 2014* (pp. 1532–1543)."
    ),
    "Porter 1980": "Porter, M. F. (1980). An algorithm for suffix stripping. *Program, 14*(3), 130–137.",
    "Porter 2001": (
        "Porter, M. F. (2001). *Snowball: A language for stemming algorithms*. "
        "https://snowballstem.org/texts/introduction.html"
    ),
    "Reimers & Gurevych 2019": (
        "Reimers, N., & Gurevych, I. (2019). Sentence-BERT: Sentence embeddings using Siamese BERT-networks. In "
        "*Proceedings of EMNLP-IJCNLP 2019* (pp. 3982–3992)."
    ),
    "Röder, Both & Hinneburg 2015": (
        "Röder, M., Both, A., & Hinneburg, A. (2015). Exploring the space of topic coherence measures. In *Proceedings"
        " of the Eighth ACM International Conference on Web Search and Data Mining* (pp. 399–408)."
    ),
    "Salton & Buckley 1988": (
        "Salton, G., & Buckley, C. (1988). Term-weighting approaches in automatic text retrieval. *Information "
        "Processing & Management, 24*(5), 513–523."
    ),
    "Sculley 2010": (
        "Sculley, D. (2010). Web-scale k-means clustering. In *Proceedings of the 19th International Conference on "
        "World Wide Web* (pp. 1177–1178)."
    ),
    "Sievert & Shirley 2014": (
        "Sievert, C., & Shirley, K. (2014). LDAvis: A method for visualizing and interpreting topics. In *Proceedings "
        "of the Workshop on Interactive Language Learning, Visualization, and Interfaces* (pp. 63–70)."
    ),
    "Speer 2019, ftfy": "Speer, R. (2019). *ftfy* [Computer software]. Zenodo. https://doi.org/10.5281/zenodo.2591652",
    "Spärck Jones 1972": (
        "Spärck Jones, K. (1972). A statistical interpretation of term specificity and its application in retrieval. "
        "*Journal of Documentation, 28*(1), 11–21."
    ),
    "Unicode Standard Annex 15": (
        "Unicode Consortium. (n.d.). *Unicode normalization forms* (Unicode Standard Annex 15). "
        "https://www.unicode.org/reports/tr15/"
    ),
    "van der Maaten & Hinton 2008": (
        "van der Maaten, L., & Hinton, G. (2008). Visualizing data using t-SNE. *Journal of Machine Learning Research,"
        " 9*, 2579–2605."
    ),
    "Wang & Manning 2012": (
        "Wang, S., & Manning, C. D. (2012). Baselines and bigrams: Simple, good sentiment and topic classification. In"
        " *Proceedings of ACL 2012* (Vol. 2, pp. 90–94)."
    ),
    "Ward 1963": (
        "Ward, J. H., Jr. (1963). Hierarchical grouping to optimize an objective function. *Journal of the American "
        "Statistical Association, 58*(301), 236–244."
    ),
    "Wilson 1927": (
        "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. *Journal of the "
        "American Statistical Association, 22*(158), 209–212."
    ),
    "Wolpert 1992": "Wolpert, D. H. (1992). Stacked generalization. *Neural Networks, 5*(2), 241–259.",
    "Xu, Liu & Gong 2003": (
        "Xu, W., Liu, X., & Gong, Y. (2003). Document clustering based on non-negative matrix factorization. In "
        "*Proceedings of SIGIR 2003* (pp. 267–273)."
    ),
    "Zou and Donner 2008": (
        "Zou, G. Y., & Donner, A. (2008). Construction of confidence limits about effect measures: A general approach."
        " *Statistics in Medicine, 27*(10), 1693–1702."
    ),
}
"""By the citation as it stands in a sentence. What APA sets in italics is between asterisks."""


@dataclass(frozen=True)
class Reference:
    before: str
    source: str
    """The journal or the book, in italics."""
    after: str


def references_to(citations: Iterable[str]) -> list[Reference]:
    """Returns the references in alphabetical order. A citation without a full reference stands only in the text."""
    works = sorted({_WORKS[citation] for citation in citations if citation in _WORKS}, key=str.casefold)
    return [Reference(*work.split("*")) for work in works]
