"""Arabic normalisation and the training of tokenizers."""
