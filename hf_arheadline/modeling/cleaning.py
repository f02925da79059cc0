"""`clean_article`, for those who call a network without the pipeline."""

from ..writing.cleaning import clean_article as clean_article
